"""From sightings to batches of events, under each server's settings."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

import discord
from msgspec.structs import replace

from chatwarden.events import Event
from chatwarden.memory import Community, Memory, Status, case_id
from chatwarden.micro_batching import MicroBatches

from .servers import adopt, is_server
from .sightings import Sighting
from .storing import find_case, patiently

MOST_WAITING = 20_000
# Few enough that a flood's first deletions do not wait for its last verdicts.
_MOST_JUDGED_AT_ONCE = 256


class Intake:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._waiting = MicroBatches[Sighting](lambda each: len(each.event.text), MOST_WAITING)
        self._idle = asyncio.Event()
        self._idle.set()
        self.is_open = True

    @property
    def is_idle(self) -> bool:
        return self._idle.is_set()

    async def offer(self, sighting: Sighting) -> bool:
        """The gateway cannot be asked to wait, so a full queue refuses."""
        if not self._waiting.room:
            return False
        self._idle.clear()
        await self._waiting.put([sighting])
        return True

    async def run(self, bot: int, send: Callable[[list[Event]], Awaitable[None]]) -> None:
        while batch := await self._waiting.take():
            for some in discord.utils.as_chunks(batch, _MOST_JUDGED_AT_ONCE):
                await send(await patiently(events_of, self._memory, bot, some))
            if self._waiting.room == MOST_WAITING:
                self._idle.set()

    async def finish(self) -> None:
        self.is_open = False
        await self._idle.wait()


def events_of(memory: Memory, bot: int, sightings: Sequence[Sighting]) -> list[Event]:
    servers = memory.communities.get_many({each.event.community for each in sightings})
    for server in servers.values():
        # A server must be in shadow mode before its first message is judged.
        if not is_server(server):
            servers[server.id] = adopt(memory, server.id, bot)
    return [
        _with_profile(each, servers[each.event.community])
        for each in sightings
        if not _is_moderators_talk(each, servers[each.event.community])
        and not _was_cleared(memory, each)
    ]


def _is_moderators_talk(sighting: Sighting, server: Community) -> bool:
    """Moderators quote abuse to discuss it."""
    return sighting.among_staff and sighting.event.channel == server.moderators


def _was_cleared(memory: Memory, sighting: Sighting) -> bool:
    """A name or title that a moderator restored comes back as a change."""
    events = (replace(sighting.event, author=author) for author in sighting.earlier_authors)
    cases = (find_case(memory, case_id(event)) for event in events)
    return any(case and case.status is Status.OVERTURNED for case in cases)


def _with_profile(sighting: Sighting, server: Community) -> Event:
    profiles = server.policy.get("profiles", {})
    profile = next((role for role in sighting.roles if profiles.get(role)), None)
    return replace(sighting.event, profile=profile)
