"""What the bot needs, checked before it asks: Discord bans an address for many refused requests."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

import discord

from .errors import NeedsFixError
from .requests import Result, persist

Channel = discord.abc.GuildChannel | discord.Thread

TO_HIDE = discord.Permissions(view_channel=True, manage_messages=True)
TO_POST_CARDS = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)
TO_REPLY = discord.Permissions(view_channel=True, send_messages=True, read_message_history=True)
TO_RETITLE = discord.Permissions(view_channel=True, manage_threads=True)
TO_TIME_OUT = discord.Permissions(moderate_members=True)
TO_RENAME = discord.Permissions(manage_nicknames=True)
_IN_THREADS = discord.Permissions(send_messages_in_threads=True)
NEEDED = TO_HIDE | TO_POST_CARDS | TO_REPLY | TO_RETITLE | TO_TIME_OUT | TO_RENAME | _IN_THREADS

# Where Discord's settings and discord.py use different words.
_NAMES = {
    "read_messages": "View Channel",
    "manage_guild": "Manage Server",
    "moderate_members": "Timeout Members",
}


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=NEEDED)


def is_moderator(permissions: discord.Permissions) -> bool:
    return permissions.manage_messages or permissions.moderate_members or permissions.manage_guild


def is_public(channel: discord.abc.GuildChannel) -> bool:
    return channel.permissions_for(channel.guild.default_role).view_channel


def lacking(granted: discord.Permissions, needed: discord.Permissions) -> str:
    """Name what is missing, as Discord's settings do."""
    missing = [name for name, wanted in needed & ~granted if wanted]
    return ", ".join(_NAMES.get(name) or name.replace("_", " ").title() for name in missing)


def lacking_in(channel: Channel, needed: discord.Permissions) -> str:
    if isinstance(channel, discord.Thread) and needed.send_messages:
        needed = needed & ~discord.Permissions(send_messages=True) | _IN_THREADS
    return lacking(channel.permissions_for(channel.guild.me), needed)


def require_in(channel: Channel, needed: discord.Permissions, job: str) -> None:
    if missing := lacking_in(channel, needed):
        # Permissions are set on a thread's channel, and one report covers all its threads.
        place = channel.parent_id if isinstance(channel, discord.Thread) else channel.id
        raise NeedsFixError(f"I cannot {job} in <#{place}>. Give me {missing} there.")


def outranks(member: discord.Member, other: discord.Member) -> bool:
    owner = member.guild.owner_id
    return other.id != owner and (member.id == owner or member.top_role > other.top_role)


def require_over(member: discord.Member, needed: discord.Permissions, job: str) -> None:
    me = member.guild.me
    if missing := lacking(me.guild_permissions, needed):
        raise NeedsFixError(f"I cannot {job} members. Give my role {missing}.")
    if member.id == member.guild.owner_id or (
        needed.moderate_members and member.guild_permissions.administrator
    ):
        raise NeedsFixError(
            f"I cannot {job} {member.mention}: Discord protects owners and administrators. "
            "Speak to them instead."
        )
    if not outranks(me, member):
        raise NeedsFixError(
            f"I cannot {job} members with the role {member.top_role.mention}. "
            "Move my role above it in Server Settings, under Roles."
        )


@contextmanager
def explaining_refusal(job: str) -> Iterator[None]:
    """For a request that the checks allowed. A subject that is already gone is no failure."""
    try:
        with suppress(discord.NotFound):
            yield
    except discord.Forbidden as error:
        raise NeedsFixError(
            f"Discord did not let me {job} (error {error.code}). Check my permissions with "
            "`/chatwarden status`, and whether the server asks moderators for two-factor sign-in."
        ) from None


async def attempt(job: str, request: Callable[[], Awaitable[Result]]) -> Result | None:
    with explaining_refusal(job):
        return await persist(request)
    return None
