"""The commands about one player."""

import getpass
import time
from typing import Annotated

import typer

from ..errors import SettingsError
from ..events import DEFAULT_COMMUNITY
from . import options
from .cases import By, echo_cases
from .display import echo_fields, echo_json, printable, when
from .options import OutputFormat, memory_at, memory_to_read

_CASES_SHOWN = 20
_BEYOND_REACH = """\
Beyond its reach:
- Kafka's topics, until their retention ends
- posts and direct messages in Discord, the moderators' cards included
- exports, scanned files, backups, and models trained on exports
- encrypted copies in Redis's own files, until it rewrites them (BGREWRITEAOF, BGSAVE)"""

Player = Annotated[str, typer.Argument(help="The player's id, as in an event's `author`.")]


def player(
    player: Player,
    community: str = DEFAULT_COMMUNITY,
    link: Annotated[
        str | None, typer.Option(metavar="ACCOUNT", help="Let one record cover this account too.")
    ] = None,
    unlink: Annotated[bool, typer.Option("--unlink", help="Part it from linked accounts.")] = False,
    pardon: Annotated[bool, typer.Option("--pardon", help="Clear strikes and timeouts.")] = False,
    by: By = None,
    output_format: options.Format = OutputFormat.TABLE,
    store: options.Store = None,
) -> None:
    """Show a player's record, pardon them, or link their accounts."""
    if link and unlink:
        raise SettingsError("--link and --unlink ask for opposite things. Leave one out.")
    is_change = link or unlink or pardon
    with memory_at(store, create=bool(link)) if is_change else memory_to_read(store) as memory:
        if link:
            memory.players.link(community, player, link)
        if unlink:
            memory.players.unlink(community, player)
        if pardon:
            memory.players.pardon(community, player, by or getpass.getuser())
        record = memory.players.record(community, player)
        cases = memory.cases.of_player(community, player)
    standing = record.standing(time.time())
    until = standing.timed_out_until
    summary = {
        "community": community,
        "accounts": record.accounts,
        "points": standing.points,
        "strikes": standing.strikes,
    }
    if output_format is OutputFormat.JSON:
        echo_json(summary | {"timed_out_until": until, "cases": [case.id for case in cases]})
        return
    timeout = until and f"until {when(until)}"
    echo_fields((summary | {"accounts": ", ".join(record.accounts), "timeout": timeout}).items())
    if cases:
        typer.echo()
        echo_cases(cases[:_CASES_SHOWN])


def forget(
    player: Player,
    community: Annotated[str | None, typer.Option(help="The default is all of them.")] = None,
    store: options.Store = None,
) -> None:
    """Erase all that is held on a player, and on the accounts linked to them."""
    with memory_at(store, create=False) as memory:
        erased, name = memory.forget_player(player, community), memory.store.backend.name
    if erased.communities:
        who, where = (", ".join(sorted(each)) for each in (erased.accounts, erased.communities))
        done = f"Erased {who} in {where}: record, context, and cases ({erased.cases:,})."
    else:
        done = f"{name} holds nothing on that player. Ids must match exactly, letter case included."
    typer.echo(f"{printable(done)}\n{_BEYOND_REACH}")
