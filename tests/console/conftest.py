"""A real server on a store of its own, and real Chromium."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from chatwarden.memory import open_memory
from services import chromium
from tests.api.server import serving
from tests.console.browsing import KEY, OTHER_KEY, sign_in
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


@pytest.fixture
def serve(chat, warden):
    """Starts a server, and returns its address."""

    def start(moderator_keys=f"mod-1:{KEY},mod-2:{OTHER_KEY}", memory=chat.memory):
        return servers.enter_context(serving(memory, warden, moderator_keys)).url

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
