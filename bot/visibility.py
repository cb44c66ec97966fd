"""Taking a message, a title or a name out of sight, and bringing it back."""

import discord

from chatwarden.memory import Case

from . import cards, quoting
from .addresses import (
    Address,
    MessageAddress,
    NameAddress,
    TitleAddress,
    name_id,
    snowflake,
    title_id,
)
from .deletions import Deletions
from .members import STAND_IN_NAME, find_member, rename
from .permissions import TO_POST_CARDS, explaining_refusal, require_in
from .posting import post
from .threads import STAND_IN_TITLE, find_channel, retitle


async def hide(deletions: Deletions, server: discord.Guild, case: Case, address: Address) -> None:
    """A title or name that has changed since it was judged is left alone."""
    reason = f"Hidden by chatwarden, case {case.id}"
    match address:
        case MessageAddress():
            await deletions.delete(server, address, snowflake(case.channel) or 0)
        case TitleAddress():
            thread = await find_channel(server, address.thread)
            if isinstance(thread, discord.Thread) and title_id(thread) == case.message:
                await retitle(thread, STAND_IN_TITLE, reason)
        case NameAddress():
            member = await find_member(server, case.author)
            if member and name_id(member) == case.message:
                await rename(member, STAND_IN_NAME, reason)


async def restore(server: discord.Guild, case: Case, address: Address, text: str, key: str) -> None:
    reason = f"Restored by a moderator, case {case.id}"
    match address:
        case MessageAddress():
            await _repost(server, case, address, text, key)
        case TitleAddress():
            thread = await find_channel(server, address.thread)
            if isinstance(thread, discord.Thread) and thread.name == STAND_IN_TITLE:
                await retitle(thread, text, reason)
        case NameAddress():
            member = await find_member(server, case.author)
            if member and member.nick == STAND_IN_NAME:
                await rename(member, text, reason)


async def _repost(
    server: discord.Guild, case: Case, address: MessageAddress, text: str, key: str
) -> None:
    job = "repost messages"
    channel = await find_channel(server, address.channel)
    if case.notes.get(cards.STILL_VISIBLE) or not isinstance(channel, discord.abc.Messageable):
        return
    require_in(channel, TO_POST_CARDS, job)
    quote = discord.Embed(
        description=quoting.block(text, quoting.DESCRIPTION),
        timestamp=discord.utils.snowflake_time(address.message),
    )
    content = f"A moderator restored this message by {cards.author_of(case)}:"
    with explaining_refusal(job):
        await post(channel, (key, address), [quote], content=content)
