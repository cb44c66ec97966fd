"""Threads. An abusive title is replaced, since deleting the thread could not be undone."""

from functools import partial

import discord

from .permissions import TO_RETITLE, attempt, require_in

STAND_IN_TITLE = "Title hidden by moderation"
_JOB = "rename threads"


async def find_channel(
    server: discord.Guild, channel: int
) -> discord.abc.GuildChannel | discord.Thread | None:
    """The client forgets a thread when it is archived."""
    known = server.get_channel_or_thread(channel)
    return known or await attempt("open a thread", partial(server.fetch_channel, channel))


async def retitle(thread: discord.Thread, title: str, reason: str) -> None:
    require_in(thread, TO_RETITLE, _JOB)
    await attempt(_JOB, partial(thread.edit, name=title, archived=False, reason=reason))
