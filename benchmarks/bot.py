"""The Discord bot in a process of its own, against the tests' fake of Discord."""

import asyncio
import random
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import numpy as np
import typer

from chatwarden.memory import open_memory
from tests.bot.fake_discord import FakeDiscord
from tests.bot.process import running_command
from tests.bot.scene import ESCALATED, Place

from .measure import print_table

_DELETIONS = "delete_message", "bulk_delete_messages"
_CHANNELS = 50
_HARMLESS = "gg wp", "anyone up for the dungeon", "need a healer for the boss", "push mid now"
_ABUSE = "fuck you, idiot", "you are a worthless moron", "shut the fuck up, stupid bitch"


@asynccontextmanager
async def _bot_at_work(*, raids: bool) -> AsyncIterator[tuple[Any, Any]]:
    async with FakeDiscord() as fake:
        place = await Place.create(fake)
        place.rooms = [place.server.add_channel(f"room-{n}") for n in range(_CHANNELS)]
        place.crowd = [place.server.add_member(f"player{n}") for n in range(1000)]
        with tempfile.TemporaryDirectory() as scratch:
            with open_memory(Path(scratch, "store.db")) as memory:
                place.set_up(memory)
                if not raids:
                    # A few insults stand in for many, and would be taken for a raid.
                    off = {"raid_seconds": 0}
                    memory.communities.change(place.id, lambda it: it.policy.update(context=off))
            async with running_command(fake, Path(scratch), "bot") as bot:
                await fake.until(lambda: "Connected" in bot.output)
                yield fake, place


def _deleted_at(fake: Any) -> dict[str, float]:
    return {
        str(message): request.at
        for request in fake.requests(*_DELETIONS)
        for message in (
            request.body["messages"] if request.body else [request.parameters["message_id"]]
        )
    }


async def _latency(abusive: int, rate: int) -> list[tuple[str, str]]:
    """One message in ten is abuse. Times count from when a message was due to be sent."""
    chance, due_at = random.Random(0), {}
    async with _bot_at_work(raids=False) as (fake, place):
        due = time.perf_counter()
        for number in range(10 * abusive):
            due += chance.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            is_abuse = number % 10 == 0
            text = f"{chance.choice(_ABUSE if is_abuse else _HARMLESS)} {number % 7 * '!'}"
            room = place.rooms[number // 10 % _CHANNELS]
            message = await fake.say(chance.choice(place.crowd), room, text)
            if is_abuse:
                due_at[message["id"]] = due
        await fake.until(lambda: len(fake.requests(*_DELETIONS)) >= abusive)
        deleted_at = _deleted_at(fake)
    times = [1000 * (deleted_at[message] - due) for message, due in due_at.items()]
    figures = " / ".join(f"{each:.1f} ms" for each in np.quantile(times, [0.5, 0.99, 1]))
    return [(f"gateway event to delete request, {abusive} times: median / p99 / most", figures)]


async def _raid(messages: int, accounts: int) -> list[tuple[str, str]]:
    async with _bot_at_work(raids=True) as (fake, place):
        raiders, started = place.crowd[:accounts], time.perf_counter()
        for number in range(messages):
            await fake.say(raiders[number % accounts], place.general, f"{ESCALATED} {number}")
        await fake.until(lambda: not place.general.messages, 120)
        cleared = time.perf_counter() - started
        await fake.until(lambda: all(each.timed_out_until for each in raiders), 300)
        silenced = time.perf_counter() - started
        # It is over when nothing has been asked for longer than any of the bot's pauses.
        await fake.until(lambda: time.perf_counter() - fake.rest.requests[-1].at > 15, 400)
    cards = fake.posts_in(place.desk)
    return [
        (
            f"raid of {messages:,} messages from {accounts} accounts: all deleted",
            f"{cleared:.1f} s",
        ),
        ("raid: delete requests", str(len(fake.requests(*_DELETIONS)))),
        ("raid: every account timed out", f"{silenced:.0f} s"),
        ("raid: posts to moderators", str(len(cards))),
        ("raid: DMs", str(len(fake.posts) - len(cards))),
        ("raid: requests over a rate limit, or malformed", str(len(fake.rest.violations))),
    ]


def main(abusive: int = 500, rate: int = 100, raid: int = 1000, accounts: int = 50) -> None:
    rows = asyncio.run(_latency(abusive, rate)) + asyncio.run(_raid(raid, accounts))
    print_table(["measure", "chatwarden"], rows)


if __name__ == "__main__":
    typer.run(main)
