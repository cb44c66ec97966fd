"""Delivers verdicts and decisions. Either may come twice, and is acted on once."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import discord

from chatwarden.discord_ids import SOURCE
from chatwarden.memory import Announcement, Case, Memory, Status, case_id
from chatwarden.verdicts import LiftTimeout, OpenCase, Verdict

from .addresses import digest_of, snowflake
from .card_posts import CardPosts
from .desk import Desk
from .effects import Effects
from .lanes import Lanes
from .logs import log_failure
from .shadow_reports import ShadowReports
from .storing import find_case, note, patiently
from .timings import Timings

MOST_UNDER_WAY = 10_000
_SERVER_OUTAGE_SECONDS = 15 * 60


def receipt_for(verdict: Verdict) -> str:
    """The name of the note that a verdict's case gets once the verdict is delivered."""
    return f"discord_sent_{digest_of(verdict.revision, verdict.action, verdict.score)}"


class Delivery:
    def __init__(self, client: discord.Client, memory: Memory, timings: Timings) -> None:
        self._client, self._memory = client, memory
        self.desk = Desk(client, memory)
        self.cards = CardPosts(client, memory, self.desk, timings)
        self._effects = Effects(client, memory, self.desk, timings)
        self._shadow = ShadowReports(self.desk, timings)
        self._room = asyncio.Semaphore(MOST_UNDER_WAY)
        self._under_way: set[asyncio.Task[None]] = set()
        self._copies = Lanes(self._deliver_one_of)

    @property
    def is_idle(self) -> bool:
        return not self._under_way

    async def start(
        self, verdict: Verdict, then: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """Return once there is room for the verdict. `then` runs when it has been delivered."""

        async def deliver() -> None:
            try:
                await self._copies.submit((case_id(verdict), receipt_for(verdict)), verdict)
            except Exception as error:
                # It would fail again, and must not come back for ever.
                log_failure("deliver a verdict", error)
            if then:
                await then()

        await self._room.acquire()
        self._under_way.add(task := asyncio.create_task(deliver()))
        task.add_done_callback(self._under_way.discard)
        task.add_done_callback(lambda _: self._room.release())

    async def announce(self, announcement: Announcement) -> None:
        effects = announcement.effects
        # A pardon has no case, and a game's case may have led to a linked member's timeout.
        lifts = [each for each in effects if isinstance(each, LiftTimeout)]
        if lifts and (server := await self._server(announcement.community)):
            await self._effects.lift_timeouts(server, lifts)
        if not announcement.case:
            return
        if not (case := await patiently(find_case, self._memory, announcement.case)):
            return
        receipt = f"discord_announced_{announcement.sequence}"
        server = await self._server_of(case) if effects and receipt not in case.notes else None
        if server:
            await self._effects.hide(server, case, effects)
        async with asyncio.TaskGroup() as both:
            both.create_task(self.cards.refresh(case.id))
            if server:
                await self._effects.follow_up(server, case, effects, f"{case.id}:{receipt}")
                await note(self._memory, case.id, receipt)

    async def finish(self) -> None:
        """Deliver what is under way, without the pauses that merge it."""
        for lanes in self._lanes():
            lanes.hurry()
        await asyncio.gather(*self._under_way)
        await self._effects.notices.remove_replies()

    def cancel(self) -> None:
        for task in self._under_way:
            task.cancel()
        for lanes in self._lanes():
            lanes.cancel()

    def _lanes(self) -> list[Lanes[Any, Any]]:
        effects = self._effects
        parts = self.desk, self.cards, self._shadow, effects.deletions, effects.timeouts
        notices = effects.notices.lanes, effects.notices.prompt_lanes
        return [self._copies, *notices, *(part.lanes for part in parts)]

    async def _deliver_one_of(self, key: tuple[str, str], copies: list[Verdict]) -> None:
        verdict, receipt = copies[0], key[1]
        case = await patiently(find_case, self._memory, key[0])
        # A replay leaves no case. A late verdict may find its case erased or overturned.
        if not case or case.status is Status.OVERTURNED or receipt in case.notes:
            return
        if server := await self._server_of(case):
            await self._effects.hide(server, case, verdict.effects)
        async with asyncio.TaskGroup() as others:
            for each in _cards_touched(verdict, case):
                others.create_task(self.cards.refresh(each))
            if server:
                await self._follow_up(server, case, verdict, receipt)
                await note(self._memory, case.id, receipt)

    async def _follow_up(
        self, server: discord.Guild, case: Case, verdict: Verdict, receipt: str
    ) -> None:
        if case.shadow and not _cards_touched(verdict, case):
            async with self.desk.reporting(case.community):
                await self._shadow.report(verdict, case)
        await self._effects.follow_up(server, case, verdict.effects, f"{case.id}:{receipt}")
        if case.topic == "self_harm":
            # Its card says whether the DM arrived.
            await self.cards.refresh(case.id)

    async def _server_of(self, case: Case) -> discord.Guild | None:
        """A game's ids may look like Discord's, so only the source can tell."""
        return await self._server(case.community) if case.source == SOURCE else None

    async def _server(self, community: str) -> discord.Guild | None:
        for _ in range(_SERVER_OUTAGE_SECONDS):
            server = self._client.get_guild(snowflake(community) or 0)
            if not server or not server.unavailable:
                return server
            await asyncio.sleep(1)
        return None


def _cards_touched(verdict: Verdict, case: Case) -> set[str]:
    calls = [each for each in verdict.effects if isinstance(each, OpenCase)]
    named = [case.raid, *(each for call in calls for each in (call.case, *call.replaces))]
    if case.status is Status.OPEN:
        named.append(case.id)
    return set(filter(None, named))
