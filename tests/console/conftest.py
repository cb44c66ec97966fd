"""A real server on a store of its own, and real Chromium."""

from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright

from chatwarden.api.keys import configured_keys
from chatwarden.api.running import listen, server_for, url_of
from chatwarden.api.service import Service
from chatwarden.memory import open_memory
from chatwarden.settings import Settings
from services import chromium
from tests.console.browsing import GAME_KEY, KEY, OTHER_KEY, sign_in
from tests.memory.conftest import Chat


# While Playwright runs, so does its event loop, and no asyncio test could start one.
@pytest.fixture(scope="module")
def browser(require):
    require(chromium.install)
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def chat(tmp_path, warden):
    with open_memory(tmp_path / "store.db") as memory:
        yield Chat(memory, warden)


@contextmanager
def _serving(recording, keys):
    server = server_for(Service(recording), keys)
    with listen("127.0.0.1", 0) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url_of(listener)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve(chat):
    """Starts a server, and returns its address."""

    def start(moderator_keys=f"mod-1:{KEY},mod-2:{OTHER_KEY}", recording=chat.recording):
        keys = configured_keys(Settings(api_key=GAME_KEY, moderator_keys=moderator_keys))
        return servers.enter_context(_serving(recording, keys))

    with ExitStack() as servers:
        yield start


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def new_page(browser, site):
    """Opens a browser of its own. A script's error or a breach of the policy fails the test."""
    faults = []

    def open_page(**options):
        context = contexts.enter_context(browser.new_context(base_url=site, **options))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        return context.new_page()

    with ExitStack() as contexts:
        yield open_page
    assert faults == []


@pytest.fixture
def page(new_page):
    """Signed in as mod-1."""
    return sign_in(new_page())
