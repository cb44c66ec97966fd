"""Timeouts and nicknames."""

from datetime import datetime, timedelta
from functools import partial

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


class Timeouts:
    """A timeout that ends later than ours is a moderator's own: neither shortened nor lifted."""

    def __init__(self) -> None:
        self.lanes = Lanes(self._start_longest)

    async def start(self, member: discord.Member, until: datetime, reason: str) -> None:
        await self.lanes.submit((member.guild.id, member.id), (member, until, reason))

    async def lift(self, member: discord.Member, ours_until: datetime | None) -> None:
        if not (until := member.timed_out_until) or not member.is_timed_out():
            return
        if ours_until is None or until <= ours_until + _ROUNDING:
            await _set_timeout(member, None, "Lifted by a moderator through chatwarden")

    async def _start_longest(
        self, _: tuple[int, int], asked: list[tuple[discord.Member, datetime, str]]
    ) -> None:
        member, until, reason = max(asked, key=lambda each: each[1])
        now = discord.utils.utcnow()
        if until > max(now, member.timed_out_until or now) + _ROUNDING:
            await _set_timeout(member, until, reason)


async def _set_timeout(member: discord.Member, until: datetime | None, reason: str) -> None:
    require_over(member, TO_TIME_OUT, "time out")
    await attempt("change a timeout", partial(member.timeout, until, reason=reason))
    # The gateway tells of it only later, and the next effect must not ask again.
    member.timed_out_until = until


async def rename(member: discord.Member, name: str, reason: str) -> None:
    require_over(member, TO_RENAME, "rename")
    nick = None if name == (member.global_name or member.name) else name
    await attempt("rename a member", partial(member.edit, nick=nick, reason=reason))
