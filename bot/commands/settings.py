"""The asking server's settings."""

import asyncio
from collections.abc import Callable
from typing import Literal

from chatwarden.memory import Community

from ..answers import Interaction
from ..servers import adopt

Preset = Literal["relaxed", "standard", "strict"]


async def settings_of(interaction: Interaction) -> Community:
    bot, server = interaction.client, str(interaction.guild_id)
    return await asyncio.to_thread(adopt, bot.memory, server, interaction.application_id)


async def change(interaction: Interaction, edit: Callable[[Community], object]) -> Community:
    server = await settings_of(interaction)
    return await asyncio.to_thread(interaction.client.memory.communities.change, server.id, edit)
