"""A server's own rules, and trying a text under them."""

import asyncio
from functools import partial
from typing import Literal

import discord
from discord import app_commands

from chatwarden.discord_ids import SOURCE
from chatwarden.events import LONGEST_TEXT, Event, Kind
from chatwarden.memory import Community
from chatwarden.memory.communities import set_term

from .. import quoting
from ..answers import MANAGER, MODERATOR, Interaction, admit, answer
from ..errors import RefusedError
from .listed import Listed
from .settings import change, settings_of

Rules = Literal["exempt", "relaxed", "standard", "strict", "default"]
Term = app_commands.Range[str, 1, 100]

_MOST_TERMS = 1000
_LISTS = {"allowed_terms": "Allowed terms", "blocked_terms": "Blocked terms"}
_RULES = "exempt is never moderated; default follows the server's preset"


class _ChatChannel(app_commands.Transformer):
    """discord.py's forum type brings media channels along, which Discord's specification lacks."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        kinds = discord.ChannelType
        return [kinds.text, kinds.news, kinds.forum, kinds.voice, kinds.stage_voice]

    async def transform(self, _: discord.Interaction, value: object, /) -> object:
        return value


terms = app_commands.Group(name="terms", description="Words and phrases to allow or block")


@terms.command()
@app_commands.describe(term="A word or phrase that should not count against a message")
async def allow(interaction: Interaction, term: Term) -> None:
    """Allow a term. The rest of a message is still judged"""
    await _put(interaction, term, "allowed_terms", "is allowed")


@terms.command()
@app_commands.describe(term="A word or phrase. Disguised spellings match too")
async def block(interaction: Interaction, term: Term) -> None:
    """Hide every message that holds a term"""
    await _put(interaction, term, "blocked_terms", "is blocked")


@terms.command()
@app_commands.describe(term="The term as it is listed")
async def remove(interaction: Interaction, term: Term) -> None:
    """Take a term off both lists"""
    await _put(interaction, term, None, "is on neither list")


@terms.command(name="list")
async def list_terms(interaction: Interaction) -> None:
    """Show the allowed and the blocked terms"""
    await admit(interaction, MODERATOR)
    policy = (await settings_of(interaction)).policy
    embeds = [
        discord.Embed(
            title=f"{title}: {len(policy.get(key, []))}",
            description=quoting.block(", ".join(policy.get(key, [])) or "none", 2900),
        )
        for key, title in _LISTS.items()
    ]
    await answer(interaction, embeds=embeds)


async def _put(interaction: Interaction, term: str, key: str | None, outcome: str) -> None:
    await admit(interaction, MANAGER)

    def edit(settings: Community) -> None:
        set_term(settings.policy, term.strip(), key)
        if key and len(settings.policy[key]) > _MOST_TERMS:
            raise RefusedError(f"A list holds at most {_MOST_TERMS:,} terms. Remove some.")

    await change(interaction, edit)
    await answer(interaction, f"{quoting.inline(term, 110)} {outcome}.")


@app_commands.command()
@app_commands.describe(channel="Its threads follow it", rules=_RULES)
async def channel(
    interaction: Interaction,
    channel: app_commands.Transform[app_commands.AppCommandChannel, _ChatChannel],
    rules: Rules,
) -> None:
    """Exempt a channel, or give it a preset of its own"""
    await admit(interaction, MANAGER)
    await change(interaction, partial(_set_rules, rules, channel=str(channel.id)))
    await answer(interaction, f"{channel.mention} is now: {rules}.")


@app_commands.command()
@app_commands.describe(role="Of a member's roles with rules, the highest counts", rules=_RULES)
async def role(interaction: Interaction, role: discord.Role, rules: Rules) -> None:
    """Exempt a role, or give it a preset of its own"""
    await admit(interaction, MANAGER)
    await change(interaction, partial(_set_rules, rules, profile=str(role.id)))
    await answer(interaction, f"{role.mention} is now: {rules}.")


def _set_rules(rules: Rules, settings: Community, **which: str) -> None:
    section = settings.section(**which)
    for key in "exempt", "preset":
        section.pop(key, None)
    if rules != "default":
        section.update({"exempt": True} if rules == "exempt" else {"preset": rules})


@app_commands.command(name="try")
@app_commands.describe(text="Nobody is struck or told", kind="A message (chat) or a nickname")
async def try_text(
    interaction: Interaction, text: app_commands.Range[str, 1, 2000], kind: Kind = "chat"
) -> None:
    """See what I would do with a text in this channel"""
    await admit(interaction, MODERATOR)
    here = interaction.channel
    event = Event(
        text[: LONGEST_TEXT[kind]],
        kind=kind,
        community=str(interaction.guild_id),
        channel=str(here.parent_id if isinstance(here, discord.Thread) else interaction.channel_id),
        source=SOURCE,
        dry_run=True,
    )
    (verdict,) = await asyncio.to_thread(interaction.client.warden.check_events, [event])
    embed = discord.Embed(
        title=f"Verdict: {verdict.action}",
        description=quoting.marked(event.text, verdict.spans, quoting.DESCRIPTION),
    )
    reasons = "\n".join(verdict.reasons) or "Nothing found."
    await answer(interaction, embed=embed.add_field(name="Reasons", value=quoting.block(reasons)))


COMMANDS: Listed = try_text, terms, channel, role
