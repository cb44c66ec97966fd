"""Timeouts and nicknames."""

from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

import discord

from .addresses import snowflake
from .lanes import Lanes
from .permissions import TO_RENAME, TO_TIME_OUT, attempt, require_over

STAND_IN_NAME = "Renamed player"
_ROUNDING = timedelta(seconds=1)


async def find_member(server: discord.Guild, author: str | None) -> discord.Member | None:
    """Return None for webhooks, apps and those who have left."""
    if not (user := snowflake(author)):
        return None
    if (member := server.get_member(user)) or server.chunked:
        return member
    return await attempt("look up a member", partial(server.fetch_member, user))


class _Change(NamedTuple):
    member: discord.Member
    until: datetime
    # None lifts the timeout that would have ended then.
    reason: str | None


class Timeouts:
    """A timeout that ends later than ours is a moderator's own: neither shortened nor lifted."""

    def __init__(self) -> None:
        # In a raid timeouts queue for a while, and lifting one must not overtake it.
        self.lanes = Lanes(self._apply)

    async def start(self, member: discord.Member, until: datetime, reason: str) -> None:
        await self.lanes.submit((member.guild.id, member.id), _Change(member, until, reason))

    async def lift(self, member: discord.Member, until: datetime) -> None:
        await self.lanes.submit((member.guild.id, member.id), _Change(member, until, None))

    async def _apply(self, _: tuple[int, int], changes: list[_Change]) -> None:
        member, now = changes[-1].member, discord.utils.utcnow()
        lifted = max((each.until for each in changes if each.reason is None), default=now)
        current = max(now, member.timed_out_until or now)
        longest = max(changes, key=lambda each: each.until)
        if longest.reason and longest.until > max(current, lifted) + _ROUNDING:
            await _set_timeout(member, longest.until, longest.reason)
        elif now < current <= lifted + _ROUNDING:
            await _set_timeout(member, None, "Lifted by a moderator through chatwarden")


async def _set_timeout(member: discord.Member, until: datetime | None, reason: str) -> None:
    require_over(member, TO_TIME_OUT, "time out")
    await attempt("change a timeout", partial(member.timeout, until, reason=reason))
    # The gateway tells of it only later, and the next effect must not ask again.
    member.timed_out_until = until


async def rename(member: discord.Member, name: str, reason: str) -> None:
    require_over(member, TO_RENAME, "rename")
    nick = None if name == (member.global_name or member.name) else name
    await attempt("rename a member", partial(member.edit, nick=nick, reason=reason))
