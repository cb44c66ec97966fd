"""Carries out a case's effects on the server that it came from."""

import asyncio
import time
from collections.abc import Sequence

import discord
from msgspec.structs import replace

from chatwarden.clock import to_datetime
from chatwarden.memory import Case, Memory, Status
from chatwarden.verdicts import (
    ApproveName,
    Delete,
    Effect,
    LiftTimeout,
    Notify,
    RejectName,
    Restore,
    Timeout,
)

from . import visibility
from .addresses import locate
from .cards import STILL_VISIBLE, UNREACHED
from .deletions import Deletions
from .desk import Desk
from .errors import NeedsFixError
from .members import Timeouts, find_member
from .notices import Notice, Notices
from .storing import note, patiently
from .timings import Timings


class Effects:
    def __init__(
        self, client: discord.Client, memory: Memory, desk: Desk, timings: Timings
    ) -> None:
        self._memory, self._desk = memory, desk
        self.deletions, self.timeouts = Deletions(client), Timeouts()
        self.notices = Notices(timings)

    async def hide(self, server: discord.Guild, case: Case, effects: Sequence[Effect]) -> None:
        """Safe to repeat. A member has a name already, so refusing it means replacing it."""
        addresses = [locate(each.message, each.channel) for each in effects if _hides(each)]
        hiding = (visibility.hide(self.deletions, server, case, each) for each in addresses if each)
        try:
            await asyncio.gather(*hiding)
        except NeedsFixError as problem:
            await note(self._memory, case.id, STILL_VISIBLE)
            await self._desk.tell_once(case.community, str(problem))
        else:
            if addresses and case.notes.get(STILL_VISIBLE):
                await note(self._memory, case.id, STILL_VISIBLE, "")

    async def follow_up(
        self, server: discord.Guild, case: Case, effects: Sequence[Effect], key: str
    ) -> None:
        """What comes after hiding. The notice goes last, since it tells of the rest."""
        for effect in sorted(effects, key=lambda each: isinstance(each, Notify)):
            async with self._desk.reporting(case.community):
                match effect:
                    case Restore() | ApproveName():
                        await self._restore(server, case, effect, key)
                    case Timeout():
                        await self._time_out(server, case, effect)
                    case Notify():
                        await self._notify(server, case, effect, key)

    async def lift_timeouts(self, server: discord.Guild, lifts: Sequence[LiftTimeout]) -> None:
        for lift in lifts:
            async with self._desk.reporting(lift.community):
                if lift.until and (member := await find_member(server, lift.author)):
                    await self.timeouts.lift(member, lift.until)

    async def _restore(self, server: discord.Guild, case: Case, effect: Effect, key: str) -> None:
        texts = {each.id: each.text for evidence in case.evidence for each in evidence.messages}
        if address := locate(effect.message, effect.channel):
            await visibility.restore(server, case, address, texts[effect.message], key)

    async def _notify(self, server: discord.Guild, case: Case, effect: Notify, key: str) -> None:
        if case.appealed or case.status is Status.OVERTURNED:
            effect = replace(effect, case=None)
        if member := await find_member(server, effect.author):
            await self.notices.tell(Notice(member, effect, key, case.raid or case.id))
        if effect.notice == "support" and not (member and self.notices.reaches(member)):
            await note(self._memory, case.id, UNREACHED)

    async def _time_out(self, server: discord.Guild, case: Case, effect: Timeout) -> None:
        if not (member := await find_member(server, effect.author)):
            return
        # A pardon, or the overturning of an earlier strike, may have come first.
        record = await patiently(self._memory.players.record, case.community, str(member.id))
        if any(to_datetime(each.until) == effect.until for each in record.timeouts(time.time())):
            await self.timeouts.start(member, effect.until, f"chatwarden, case {case.id}")


def _hides(effect: Effect) -> bool:
    refuses_name = isinstance(effect, Notify) and effect.notice == "name"
    return refuses_name or isinstance(effect, Delete | RejectName)
