"""The bot and a worker, each in its own process, with real Kafka, Triton and Redis between them."""

import asyncio
from functools import partial

import pytest
import redis

from chatwarden.feed import STREAM
from chatwarden.memory import open_memory

from .process import EVERY_LOG_ON, running_command
from .scene import ESCALATED, HIDDEN, words


@pytest.fixture
def worker(stream, triton, redis_url):
    stream.use(triton=triton, store=redis_url)
    return stream.start()


@pytest.fixture
def memory(stream, redis_url):
    with open_memory(redis_url, key=stream.settings.store_key) as memory:
        yield memory


@pytest.fixture
def start_bot(fake, tmp_path, stream, worker):
    return partial(running_command, fake, tmp_path, "bot", env=stream.env, entry=EVERY_LOG_ON)


@pytest.fixture
def owed(redis_url):
    """Counts the verdicts that the bot has yet to read, and those it has yet to acknowledge."""
    with redis.Redis.from_url(redis_url) as client:
        yield lambda: [(each["lag"], each["pending"]) for each in client.xinfo_groups(STREAM)]


async def test_from_a_message_to_its_overturning(fake, place, start_bot, worker, stream, memory):
    memory.communities.change("eu-1", lambda game: setattr(game, "moderators", place.desk.id))
    async with start_bot() as bot:
        await fake.until(lambda: "Connected" in bot.output, 90)
        harmless = await fake.say(place.player, place.general, "gg wp")
        message = await fake.say(place.player, place.general, ESCALATED)
        (card,) = await fake.until(lambda: place.cards, 90)
        assert fake.shows(harmless)
        assert not fake.shows(message)

        await fake.press(place.moderator, card, "Overturn and repost")
        await fake.until(lambda: len(fake.dms_to(place.player)) == 2)
        await fake.until(lambda: "Overturned by" in words(card))
        assert ESCALATED in words(*fake.posts_in(place.general))
        assert not memory.players.record(place.id, place.player.id).strikes

        for _ in range(2):
            await fake.change_member(place.other, nick="H1tl3r")
            await fake.until(lambda: place.other.nick == "Renamed player")

        chat = {"id": "m-1", "community": "eu-1", "author": "p-42", "text": ESCALATED}
        club = {"id": "club-1", "community": "eu-1", "kind": "name", "text": "big balls"}
        await asyncio.to_thread(stream.send, [chat])
        await asyncio.to_thread(stream.send, [club], "name")
        await fake.until(lambda: len(place.cards) == 3)

    assert "big balls" in words(place.card_with("Approve name"))
    assert "`p-42`" in words(place.card_with("Uphold"))
    assert "through Kafka" in bot.output
    assert "where you live" not in bot.output + worker.log.read_text()


async def test_a_killed_bot_loses_no_verdict_and_repeats_none(fake, place, start_bot, owed, memory):
    async with start_bot() as bot:
        await fake.until(lambda: "Connected" in bot.output, 90)
        # One verdict is cut off after its DM, while its card is on its way.
        held = fake.rest.hold("create_message", channel_id=place.desk.id)
        await fake.say(place.other, place.general, ESCALATED)
        await fake.until(lambda: len(fake.requests("create_message")) == 2, 90)
        await fake.until(lambda: next(memory.cases.find()).notes)
        # The other is cut off before its deletion.
        fake.rest.fail("delete_message", 503, times=1000)
        undeleted = await fake.say(place.player, place.general, HIDDEN)
        await fake.until(lambda: owed() == [(0, 2)])
    fake.rest.mend()
    fake.nonces.clear()
    held.set()

    async with start_bot() as bot:
        await fake.until(lambda: owed() == [(0, 0)], 90)
        bot.process.terminate()
        assert await asyncio.wait_for(bot.process.wait(), 60) == 0

    assert not fake.shows(undeleted)
    assert len(place.cards) == len(fake.dms_to(place.other)) == len(fake.dms_to(place.player)) == 1
