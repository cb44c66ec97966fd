"""The message menu with which anyone can report."""

import asyncio

import discord
from discord import app_commands

from ..answers import Interaction, answer, think
from ..errors import RefusedError
from ..intake import events_of
from ..sightings import read_message


@app_commands.context_menu(name="Report to moderators")
@app_commands.checks.cooldown(5, 60, key=lambda each: (each.guild_id, each.user.id))
async def report(interaction: Interaction, message: discord.Message) -> None:
    await think(interaction)
    bot, sighting = interaction.client, read_message(message)
    found = [sighting] if sighting else []
    events = await asyncio.to_thread(events_of, bot.memory, interaction.application_id, found)
    if not events:
        raise RefusedError("I cannot take a report on that message. Please ask a moderator.")
    await asyncio.to_thread(bot.warden.report, events[0], str(interaction.user.id))
    bot.decisions.look_now()
    await answer(interaction, "Thank you. It has gone to the moderators. The author is not told.")
