"""Players' records and cases."""

import asyncio
from collections.abc import Iterable
from itertools import islice

import discord
from discord import app_commands

from chatwarden.memory import Case, Status

from .. import buttons, cards, quoting
from ..addresses import account_of
from ..answers import ADMINISTRATOR, MODERATOR, Interaction, admit, answer, case_for
from ..errors import RefusedError
from .listed import Listed

Account = app_commands.Range[str, 1, 200]

_CASES_SHOWN = 10
_ACCOUNT = "A game account's id, or webhook:NAME for a player on a chat bridge"
_who = app_commands.describe(member="A Discord account", account=f"Or: {_ACCOUNT}"[:100])


def _player(member: discord.User | None, account: str | None) -> str:
    if member and not account:
        return account_of(member)
    if account and not member:
        return account.strip()
    raise RefusedError("Give either a member or an account.")


def _listing(cases: Iterable[Case]) -> str:
    lines = [
        f"`{case.id}` {discord.utils.format_dt(case.created_at, 'R')} {cards.title_of(case)}\n"
        f"{quoting.inline(case.text)}"
        for case in islice(cases, _CASES_SHOWN)
    ]
    return "\n".join([*lines, "Open one with `/chatwarden case`."]) if lines else "No cases."


@app_commands.command()
@_who
async def history(
    interaction: Interaction, member: discord.User | None = None, account: Account | None = None
) -> None:
    """Show a player's record and latest cases"""
    await admit(interaction, MODERATOR)
    memory, who = interaction.client.memory, (str(interaction.guild_id), _player(member, account))
    record = await asyncio.to_thread(memory.players.record, *who)
    cases = await asyncio.to_thread(memory.cases.of_player, *who, _CASES_SHOWN, on_record=True)
    embed = discord.Embed(description=_listing(cases))
    accounts = quoting.fit(", ".join(map(quoting.player, record.accounts[:7])), quoting.FIELD)
    embed.add_field(name="Accounts", value=accounts)
    embed.add_field(name="Record", value=cards.describe_record(record))
    await answer(interaction, embed=embed)


@app_commands.command()
@app_commands.describe(id="As on a card or in a history. Leave it out to list the open cases")
async def case(interaction: Interaction, id: app_commands.Range[str, 1, 40] | None = None) -> None:
    """Show a case with its buttons, or list the open ones"""
    await admit(interaction, MODERATOR)
    memory = interaction.client.memory
    if id is None:
        waiting = await asyncio.to_thread(
            lambda: _listing(memory.cases.find(str(interaction.guild_id), Status.OPEN))
        )
        await answer(interaction, embed=discord.Embed(title="Open cases", description=waiting))
        return
    found = await case_for(interaction, id)
    card = await asyncio.to_thread(cards.card_for, memory, found)
    await answer(interaction, embed=card, view=buttons.for_card(found))


@app_commands.command()
@_who
async def pardon(
    interaction: Interaction, member: discord.User | None = None, account: Account | None = None
) -> None:
    """Clear a player's strikes, and lift the timeout that they earned"""
    moderator = await admit(interaction, MODERATOR)
    bot, server, player = interaction.client, str(interaction.guild_id), _player(member, account)
    record = await asyncio.to_thread(bot.memory.players.record, server, player)
    if str(moderator.id) in record.accounts and not interaction.permissions.administrator:
        raise RefusedError("That is your own record. Ask another moderator.")
    cleared = await asyncio.to_thread(bot.memory.players.pardon, server, player, str(moderator.id))
    bot.decisions.look_now()
    await answer(interaction, f"Pardoned {quoting.player(player)}. Strikes cleared: {cleared}.")


@app_commands.command()
@app_commands.describe(member="A Discord account", account=_ACCOUNT)
async def link(interaction: Interaction, member: discord.User, account: Account) -> None:
    """Let one record cover a member and their game account"""
    await admit(interaction, ADMINISTRATOR)
    accounts = account_of(member), account.strip()
    players = interaction.client.memory.players
    await asyncio.to_thread(players.link, str(interaction.guild_id), *accounts)
    await answer(interaction, f"One record covers {member.mention} and {quoting.inline(account)}.")


@app_commands.command()
@_who
async def unlink(
    interaction: Interaction, member: discord.User | None = None, account: Account | None = None
) -> None:
    """Give a linked account its own record again"""
    await admit(interaction, ADMINISTRATOR)
    players, player = interaction.client.memory.players, _player(member, account)
    await asyncio.to_thread(players.unlink, str(interaction.guild_id), player)
    await answer(interaction, f"{quoting.player(player)} has a record of their own.")


@app_commands.command()
@_who
@app_commands.describe(confirm="This cannot be undone, and covers linked accounts")
async def forget(
    interaction: Interaction,
    confirm: bool,
    member: discord.User | None = None,
    account: Account | None = None,
) -> None:
    """Erase all that is held on a player in this server"""
    await admit(interaction, ADMINISTRATOR)
    bot, server, player = interaction.client, str(interaction.guild_id), _player(member, account)
    if not confirm:
        raise RefusedError("Nothing was erased. Set `confirm` to True to erase.")
    cases = await asyncio.to_thread(bot.memory.cases.of_player, server, player)
    erased = await asyncio.to_thread(bot.memory.forget_player, player, server)
    for each in cases:
        async with bot.delivery.desk.reporting(server):
            await bot.delivery.cards.remove(each)
    await answer(
        interaction,
        f"Erased the record of {quoting.player(player)}, and their cases ({erased.cases}) with "
        "the cards. My DMs, reposts, shadow reports and cards on raids stay in Discord.",
    )


COMMANDS: Listed = history, case, pardon, link, unlink, forget
