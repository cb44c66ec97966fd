"""The commands that list, show and decide cases."""

import getpass
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from msgspec.structs import replace

from ..errors import SettingsError
from ..events import DEFAULT_COMMUNITY, Event
from ..warden import Warden
from . import options
from .display import echo_fields, echo_json, marked, printable, when
from .options import OutputFormat, memory_at, memory_to_read

if TYPE_CHECKING:
    from ..memory import Case

PANEL = "Moderating"

app = typer.Typer(help="List, show and decide cases.", invoke_without_command=True)

CaseId = Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")]
By = Annotated[str | None, typer.Option(help="Who does this. The default is your user name.")]
Note = Annotated[str, typer.Option(help="Why, for the case's history.")]
InCommunity = Annotated[str | None, typer.Option(help="The default is all of them.")]


@app.callback()
@app.command("list")
def list_cases(
    context: typer.Context,
    community: InCommunity = None,
    status: Literal["open", "kept", "upheld", "overturned", "all"] = "open",
    limit: Annotated[int, typer.Option(min=0, help="The most to show; 0 for all.")] = 50,
    output_format: options.Format = OutputFormat.TABLE,
    store: options.Store = None,
) -> None:
    """List cases: the open ones by default, the urgent and the oldest first."""
    from ..memory import Status

    if context.invoked_subcommand:
        sources = map(context.get_parameter_source, context.params)
        if any(source and source.name == "COMMANDLINE" for source in sources):
            raise SettingsError(
                f"Options are in the wrong place. Put them after {context.invoked_subcommand}."
            )
        return
    with memory_to_read(store) as memory:
        found = memory.cases.find(community, None if status == "all" else Status(status))
        shown = islice(found, limit or None)
        if output_format is OutputFormat.JSON:
            for case in shown:
                _echo_as_json(case)
        elif not echo_cases(shown):
            typer.echo(printable(f"No cases ({status}) in {memory.store.backend.name}."), err=True)
        if next(found, None):
            typer.echo("There are more. Raise --limit, or give 0 for all.", err=True)


def echo_cases(cases: Iterable["Case"]) -> int:
    count = 0
    for count, case in enumerate(cases, 1):
        if count == 1:
            typer.secho(f"{'case':<16} {'status':<10} {'topic':<15} {'player':<24} text", bold=True)
        status = "urgent" if case.urgent and case.status == "open" else case.status
        who = printable(f"{case.community}:{case.author or ''}")
        typer.echo(f"{case.id} {status:<10} {case.topic:<15} {who:<24} {_marked_text(case)}")
    return count


def _echo_as_json(case: "Case") -> None:
    """What only the store needs is no part of a case. A field at its default is left out."""
    echo_json(replace(case, queued="", counted=None, strike_rules=None))


def _marked_text(case: "Case") -> str:
    messages = case.latest.messages if case.latest else ()
    return " / ".join(marked(message.text, message.spans) for message in messages)


@app.command()
def show(
    case_id: CaseId, output_format: options.Format = OutputFormat.TABLE, store: options.Store = None
) -> None:
    """Show a case's evidence, and who did what."""
    with memory_at(store, create=False) as memory:
        case = memory.cases.get(case_id)
        members = memory.cases.members(case)
    if output_format is OutputFormat.JSON:
        _echo_as_json(case)
        return
    marks = [name for name in ("urgent", "shadow", "hidden", "appealed") if getattr(case, name)]
    fields: list[tuple[str, object]] = [
        ("case", case.id),
        ("status", ", ".join([case.status, *marks])),
        *((name, getattr(case, name)) for name in ("topic", "community", "channel", "author")),
        ("raid", case.raid),
        ("expires", when(case.expires_at)),
    ]
    for evidence in case.evidence:
        verdict = evidence.verdict
        fields.append(("sent", f"{when(evidence.sent_at)}, revision {verdict.revision}"))
        for message in evidence.messages:
            words = (message.text[span.start : span.end] for span in message.spans)
            fields += [("  text", message.text), ("  weighed", ", ".join(words))]
        fields.append(
            ("  verdict", f"{verdict.action}, {verdict.label}, score {verdict.score:.2f}")
        )
        fields += [("  reason", reason) for reason in verdict.reasons]
        fields += [("  model", verdict.model), ("  policy", verdict.policy)]
    for entry in case.history:
        who, why = f" by {entry.by}" if entry.by else "", entry.note and f": {entry.note}"
        fields.append(("history", f"{when(entry.at)} {entry.did}{who}{why}"))
    echo_fields(fields)
    if members:
        accounts = len({member.author for member in members})
        typer.echo(f"\n{len(members):,} messages from {accounts:,} accounts:")
        echo_cases(members)


@app.command()
def uphold(
    case_id: CaseId,
    by: By = None,
    note: Note = "",
    label: Annotated[str | None, typer.Option(help="The right class, for training.")] = None,
    timeout: Annotated[
        float, typer.Option(metavar="MINUTES", help="In place of the ladder's.")
    ] = 0,
    store: options.Store = None,
) -> None:
    """Decide that the message or name was unacceptable."""
    with memory_at(store, create=False) as memory:
        by = by or getpass.getuser()
        _echo_step(
            memory.cases.uphold(case_id, by, note=note, label=label, timeout_minutes=timeout)
        )


@app.command()
def overturn(case_id: CaseId, by: By = None, note: Note = "", store: options.Store = None) -> None:
    """Decide that it was acceptable: restore it, and take back its strike."""
    with memory_at(store, create=False) as memory:
        _echo_step(memory.cases.overturn(case_id, by or getpass.getuser(), note=note))


@app.command()
def reopen(case_id: CaseId, by: By = None, note: Note = "", store: options.Store = None) -> None:
    """Let a decided case be decided again."""
    with memory_at(store, create=False) as memory:
        _echo_step(memory.cases.reopen(case_id, by or getpass.getuser(), note=note))


@app.command()
def appeal(case_id: CaseId, note: Note = "", store: options.Store = None) -> None:
    """Lodge the player's one appeal for them."""
    with memory_at(store, create=False) as memory:
        _echo_step(memory.cases.appeal(case_id, memory.cases.get(case_id).author or "", note=note))


@app.command()
def report(
    text: Annotated[str, typer.Argument(help="The reported text, in quotes.")],
    author: Annotated[str, typer.Option(help="Who wrote it.")],
    by: By = None,
    community: str = DEFAULT_COMMUNITY,
    channel: str | None = None,
    message: Annotated[str | None, typer.Option(help="The message's id.")] = None,
    name: Annotated[bool, typer.Option("--name", help="It is a name.")] = False,
    note: Note = "",
    store: options.Store = None,
) -> None:
    """Open a case on what a player has reported."""
    from ..memory import RecordingWarden

    event = Event(text, message, "name" if name else "chat", community, channel, author)
    with memory_at(store) as memory:
        _echo_step(RecordingWarden(memory, Warden()).report(event, by or getpass.getuser(), note))


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="The CSV file to write.")],
    names: Annotated[bool, typer.Option("--names", help="Names, and not chat.")] = False,
    community: InCommunity = None,
    store: options.Store = None,
) -> None:
    """Write decided cases as labelled rows for `chatwarden train --csv`."""
    from ..memory.export import export_decided

    with memory_at(store, create=False) as memory:
        written, from_discord = export_decided(memory, file, "name" if names else "chat", community)
    left_out = f" Left out {from_discord:,} from Discord, whose terms forbid training on them."
    typer.echo(printable(f"Wrote {written:,} rows to {file}.") + (left_out if from_discord else ""))


def _echo_step(case: "Case") -> None:
    typer.echo(f"Case {case.id} is {case.status}.")
