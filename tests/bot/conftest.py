import ipaddress
import socket

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route
from structlog.testing import capture_logs
from yarl import URL

from chatwarden.memory import RecordingWarden, open_memory

from .fake_discord import FakeDiscord
from .scene import Place, RunningBot


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """Whatever a test forgets, it cannot look up Discord or any other host."""
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host != "localhost" and not ipaddress.ip_address(host).is_loopback:
            raise ValueError("Tests stay on loopback")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
async def fake(monkeypatch):
    # On a busy machine, the three seconds would make every command a timed test.
    async with FakeDiscord(speed=50, seconds_to_answer=60) as fake:
        monkeypatch.setattr(Route, "BASE", fake.api_url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", URL(fake.gateway_url))
        yield fake
    assert not fake.rest.violations
    assert not fake.pings


@pytest.fixture
def memory(tmp_path):
    with open_memory(tmp_path / "store.db") as memory:
        yield memory


@pytest.fixture
async def new_place(fake):
    """A server that nobody has set up."""
    return await Place.create(fake)


@pytest.fixture
def place(new_place, memory):
    """A server that has a moderators' channel, and enforces."""
    new_place.set_up(memory)
    return new_place


@pytest.fixture
def logs():
    with capture_logs() as logs:
        yield logs
    # The bot outlives its own bugs and unhandled refusals, and only logs them.
    assert not [entry for entry in logs if entry["log_level"] == "error" or "status" in entry]


@pytest.fixture
async def stopped_bot(fake, memory, warden, logs):
    bot = RunningBot(fake, RecordingWarden(memory, warden))
    yield bot
    await bot.stop()


@pytest.fixture
async def bot(stopped_bot, new_place):
    await stopped_bot.start()
    return stopped_bot
