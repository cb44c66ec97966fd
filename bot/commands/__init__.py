"""The slash commands and the message menu. Every answer is seen by the asker alone."""

import discord
from discord import app_commands

from ..answers import Interaction, explain
from . import players, report, rules, server

__all__ = ["Commands"]


class Commands(app_commands.CommandTree[discord.Client]):
    def __init__(self, client: discord.Client) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        group = app_commands.Group(
            name="chatwarden",
            description="Moderation of this server's chat",
            default_permissions=discord.Permissions(manage_messages=True),
        )
        for command in (*server.COMMANDS, *rules.COMMANDS, *players.COMMANDS):
            group.add_command(command)
        self.add_command(group)
        self.add_command(report.report)

    async def on_error(  # type: ignore[override]
        self, interaction: Interaction, error: app_commands.AppCommandError
    ) -> None:
        await explain(interaction, error)
