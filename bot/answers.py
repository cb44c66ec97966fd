"""Who may use a command or a button, and the private answers that they get."""

import asyncio
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from chatwarden.errors import CaseError, PolicyError
from chatwarden.memory import Case

from . import quoting
from .errors import NeedsFixError, RefusedError
from .logs import log_failure
from .permissions import is_moderator, lacking
from .requests import persist
from .storing import find_case

if TYPE_CHECKING:
    from .client import Bot

    Interaction = discord.Interaction[Bot]
else:
    Interaction = discord.Interaction

MODERATOR = None
MANAGER = discord.Permissions(manage_guild=True)
ADMINISTRATOR = discord.Permissions(administrator=True)


async def admit(interaction: Interaction, needed: discord.Permissions | None) -> discord.Member:
    """Check who asks, and win time to answer. A server can show any command to anyone."""
    member, granted = interaction.user, interaction.permissions
    if not isinstance(member, discord.Member):
        raise RefusedError("This works only in a server.")
    if needed is MODERATOR:
        # Managing one channel's messages does not open the whole server's records.
        if not interaction.message and not member.guild_permissions.manage_messages:
            granted.manage_messages = False
        if not granted.administrator and not is_moderator(granted):
            raise RefusedError(
                "This is for moderators: it needs Manage Messages or Timeout Members."
            )
    elif not granted.administrator and (missing := lacking(granted, needed)):
        raise RefusedError(f"This needs the permission {missing}.")
    await think(interaction)
    return member


async def think(interaction: Interaction) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)


async def case_for(interaction: Interaction, case_id: str) -> Case:
    """A server sees its own cases, and those of the games that report to one of its channels."""
    bot = interaction.client
    if case := await asyncio.to_thread(find_case, bot.memory, case_id):
        community = await asyncio.to_thread(bot.memory.communities.get, case.community)
        channel = bot.delivery.desk.channel_of(community)
        if community.id == str(interaction.guild_id) or (
            channel and channel.guild.id == interaction.guild_id
        ):
            return case
    raise RefusedError("There is no such case here. It may have expired or been erased.")


async def answer(interaction: Interaction, text: str = "", **options: Any) -> None:
    text = quoting.fit(text, 2000)
    if interaction.response.is_done():
        await persist(lambda: interaction.edit_original_response(content=text, **options))
    else:
        await interaction.response.send_message(text, ephemeral=True, **options)


async def explain(interaction: Interaction, error: BaseException) -> None:
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, RefusedError | NeedsFixError):
        text = str(error)
    elif isinstance(error, CaseError | PolicyError):
        text = quoting.block(str(error))
    elif isinstance(error, app_commands.CommandOnCooldown):
        text = f"That is too often. Try again in {error.retry_after:.0f} seconds."
    else:
        # It may name the operator's files or servers.
        log_failure("answer a command or a button", error)
        text = "That did not work. Try again, and if it lasts, tell whoever runs this bot."
    try:
        await answer(interaction, text)
    except (discord.HTTPException, NeedsFixError) as failure:
        log_failure("explain a failure", failure)
