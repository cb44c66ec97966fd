"""Setting a server up, and seeing how it stands."""

import asyncio
from typing import Any, Literal

import discord
from discord import app_commands

from chatwarden.german.detection import AUTOMATIC
from chatwarden.memory import Community

from .. import quoting
from ..answers import ADMINISTRATOR, MANAGER, MODERATOR, Interaction, admit, answer
from ..errors import RefusedError
from ..permissions import TO_POST_CARDS, require_in
from .checkup import checkup
from .listed import Listed
from .settings import Preset, change, settings_of

_SHADOW = (
    "**Shadow mode:** I report to moderators what I would do, and send players nothing. An "
    "administrator turns enforcement on with `/chatwarden mode`."
)
_ENFORCING = "**Enforcing:** I warn, hide and time out."


@app_commands.command()
@app_commands.describe(
    channel="A private channel, where I report to moderators",
    preset="relaxed for adults who like banter, standard for most, strict for children",
    language="German if most chat here is German; detect judges each message by its words",
)
async def setup(
    interaction: Interaction,
    channel: discord.TextChannel,
    preset: Preset | None = None,
    language: Literal["German", "detect"] | None = None,
) -> None:
    """Choose the moderators' channel and the preset, and check my permissions"""
    await admit(interaction, MANAGER)
    require_in(channel, TO_POST_CARDS, "post for moderators")

    def edit(settings: Community) -> None:
        settings.moderators = str(channel.id)
        if preset:
            settings.policy["preset"] = preset
        if language:
            settings.policy["language"] = "de" if language == "German" else AUTOMATIC

    await _show(interaction, channel.guild, await change(interaction, edit))
    interaction.client.upkeep.sweep_now()


@app_commands.command()
@app_commands.describe(mode="enforce acts on messages; shadow only reports")
async def mode(interaction: Interaction, mode: Literal["enforce", "shadow"]) -> None:
    """Turn enforcement on or off"""
    member = await admit(interaction, ADMINISTRATOR)
    desk = interaction.client.delivery.desk.channel_of(await settings_of(interaction))
    if mode == "enforce" and not desk:
        raise RefusedError("Run `/chatwarden setup` first, so that appeals reach somebody.")
    changed = await change(interaction, lambda each: each.choose_mode(shadow=mode == "shadow"))
    await _show(interaction, member.guild, changed)


@app_commands.command()
async def status(interaction: Interaction) -> None:
    """Show the settings, the open cases, and anything that needs a fix"""
    member = await admit(interaction, MODERATOR)
    await _show(interaction, member.guild, await settings_of(interaction))


async def _show(interaction: Interaction, server: discord.Guild, settings: Community) -> None:
    bot = interaction.client
    desk = bot.delivery.desk.channel_of(settings)
    waiting = await asyncio.to_thread(bot.memory.cases.count_open, settings.id)
    summary = [_SHADOW if settings.shadow else _ENFORCING, checkup(server, settings, desk)]
    embed = discord.Embed(description=quoting.fit("\n\n".join(summary), 3000))
    embed.add_field(name="Moderators' channel", value=desk.mention if desk else "None")
    preset = settings.policy.get("preset", bot.warden.warden.policy.name)
    embed.add_field(name="Preset", value=quoting.inline(preset))
    if (language := settings.policy.get("language", AUTOMATIC)) != AUTOMATIC:
        embed.add_field(name="Language", value=quoting.inline(language))
    embed.add_field(name="Open cases", value=f"{waiting:,}")
    for kind, title, sigil in ("channels", "Channels", "#"), ("profiles", "Roles", "@&"):
        lines = [
            f"<{sigil}{name}>: {_gist(rules)}"
            for name, rules in settings.policy.get(kind, {}).items()
            if rules and name.isdecimal()
        ]
        if lines:
            value = quoting.fit("\n".join(lines), quoting.FIELD)
            embed.add_field(name=title, value=value, inline=False)
    embed.set_footer(text=f"Messages are judged {bot.route.description}.")
    await answer(interaction, embed=embed)


def _gist(rules: dict[str, Any]) -> str:
    return "exempt" if rules.get("exempt") else str(rules.get("preset", "its own rules"))


COMMANDS: Listed = setup, mode, status
