"""What stands between a server and a working bot."""

from collections.abc import Iterator

import discord

from chatwarden.memory import Community

from ..permissions import NEEDED, TO_HIDE, TO_POST_CARDS, is_public, lacking, lacking_in

_MOST_NAMED = 5


def checkup(server: discord.Guild, settings: Community, desk: discord.TextChannel | None) -> str:
    problems = [f"- {problem}" for problem in _problems(server, settings, desk)]
    return "\n".join(["**To fix**", *problems]) if problems else "My permissions are in order."


def _problems(
    server: discord.Guild, settings: Community, desk: discord.TextChannel | None
) -> Iterator[str]:
    if not desk:
        yield "There is no moderators' channel, so nobody hears from me. Run `/chatwarden setup`."
    elif missing := lacking_in(desk, TO_POST_CARDS):
        yield f"I cannot post in {desk.mention}. Give me {missing} there."
    if desk and is_public(desk):
        yield (
            f"Everyone can read {desk.mention}, where I quote hidden messages and alerts about "
            "self-harm. Make it private."
        )
    if missing := lacking(server.me.guild_permissions, NEEDED):
        yield f"Give my role {missing}."
    sections = settings.policy.get("channels", {})
    closed = [
        channel.mention
        for channel in server.channels
        if not isinstance(channel, discord.CategoryChannel)
        and channel != desk
        and not sections.get(str(channel.id), {}).get("exempt")
        and lacking_in(channel, TO_HIDE)
    ]
    if closed:
        yield (
            f"I cannot moderate {_some(closed)}. Give me View Channel and Manage Messages there, "
            "or exempt them with `/chatwarden channel`."
        )
    above = [
        role.mention
        for role in server.roles
        if role > server.me.top_role and not role.managed and not role.permissions.administrator
    ]
    if above:
        yield f"I cannot time out or rename members with {_some(above)}. Move my role above."


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
