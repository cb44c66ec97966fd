"""Telling players: by DM, or else by a reply that removes itself."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import Any

import discord
from aiolimiter import AsyncLimiter
from cachetools import TTLCache

from chatwarden.verdicts import Notify

from . import quoting
from .addresses import MessageAddress, locate
from .buttons import Step, view_of
from .lanes import Lanes, wait_for_event
from .logs import log_failure
from .permissions import TO_REPLY, attempt, require_in
from .posting import post
from .requests import persist
from .timings import Timings

_MOST_LINES = 8
_MOST_REPLIES_IN_A_CHANNEL = 3
_DMS_STAY_CLOSED_SECONDS = 600


@dataclass(frozen=True)
class Notice:
    member: discord.Member
    effect: Notify
    # Tells this notice from any other, now and after a restart.
    key: str
    # The case or raid that it is about. The same words on one subject are said once.
    subject: str


class Notices:
    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self.lanes = Lanes(
            self._send,
            pause=timings.between_notices_to_a_player,
            gate=AsyncLimiter(1, timings.between_dms),
        )
        # Support and decisions do not queue behind a raid.
        self.prompt_lanes = Lanes(self._send, gate=AsyncLimiter(1, timings.between_dms))
        # Each refused DM counts towards a ban of the bot's address.
        self._closed: TTLCache[int, bool] = TTLCache(10_000, _DMS_STAY_CLOSED_SECONDS)
        self._replies: dict[asyncio.Task[None], int] = {}
        self._ending = asyncio.Event()

    async def tell(self, notice: Notice) -> None:
        key = notice.member.guild.id, notice.member.id
        if _is_private(notice):
            await self.prompt_lanes.submit(key, notice)
        elif not self.lanes.is_crowded:
            await self.lanes.submit(key, notice)

    def reaches(self, member: discord.Member) -> bool:
        return member.id not in self._closed

    async def remove_replies(self) -> None:
        self._ending.set()
        await asyncio.gather(*self._replies)

    async def _send(self, _: tuple[int, int], notices: list[Notice]) -> None:
        counts = Counter((each.effect.text, each.subject) for each in notices)
        distinct = {(each.effect.text, each.subject): each for each in notices}
        lines = [(notice, counts[key]) for key, notice in distinct.items()]
        for some in discord.utils.as_chunks(lines, _MOST_LINES):
            if not await self._send_dm(some):
                await self._reply(notices[-1])
                return

    async def _send_dm(self, lines: list[tuple[Notice, int]]) -> bool:
        first = lines[0][0]
        member = first.member
        if not self.reaches(member) and not _is_private(first):
            return False
        heading = f"From the moderation of {quoting.inline(member.guild.name)}:\n"
        try:
            channel = await persist(member.create_dm)
            await post(channel, first.key, **_wording(heading, lines))
        except (discord.Forbidden, discord.NotFound):
            self._closed[member.id] = True
            return False
        self._closed.pop(member.id, None)
        return True

    async def _reply(self, notice: Notice) -> None:
        address = locate(notice.effect.message, notice.effect.channel)
        if _is_private(notice) or not isinstance(address, MessageAddress):
            return
        channel = notice.member.guild.get_channel_or_thread(address.channel)
        is_full = list(self._replies.values()).count(address.channel) >= _MOST_REPLIES_IN_A_CHANNEL
        if is_full or not isinstance(channel, discord.abc.Messageable):
            return
        require_in(channel, TO_REPLY, "warn players whose DMs are closed")
        options = _wording(f"{notice.member.mention} ", [(notice, 1)])
        if notice.effect.notice == "warning":
            options["reference"] = discord.MessageReference(
                message_id=address.message, channel_id=channel.id, fail_if_not_exists=False
            )
        shown = asyncio.create_task(self._show_briefly(channel, notice.key, options))
        self._replies[shown] = address.channel
        shown.add_done_callback(self._replies.pop)

    async def _show_briefly(
        self, channel: discord.abc.Messageable, key: str, options: dict[str, Any]
    ) -> None:
        try:
            reply = await post(channel, key, **options)
            await wait_for_event(self._ending, self._timings.reply_lifetime)
            await attempt("remove a reply", reply.delete)
        except Exception as error:
            log_failure("reply to a player", error)


def _is_private(notice: Notice) -> bool:
    return notice.effect.notice in ("support", "decision")


def _wording(heading: str, lines: list[tuple[Notice, int]]) -> dict[str, Any]:
    texts, appeals = [], {}
    for number, (notice, count) in enumerate(lines, 1):
        effect, several = notice.effect, len(lines) > 1
        text = f"{effect.text} ({count} messages)" if count > 1 else effect.text
        texts.append(f"{number}. {text}" if several else text)
        if effect.case:
            appeals[effect.case] = f"Appeal {number}" if several else "Appeal"
    return {
        "content": quoting.fit(heading + "\n".join(texts), 2000),
        "view": view_of((label, Step.APPEAL, case) for case, label in appeals.items()),
        "suppress_embeds": True,
    }
