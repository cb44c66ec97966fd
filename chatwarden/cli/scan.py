import sys
import time
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from ..batching import OneBehind, in_batches, in_live_batches
from ..errors import InputError
from ..events import Event
from ..garbage import collect_rarely
from ..reading.lines import BadRecord
from ..reading.times import Dates
from ..verdicts import Verdict
from ..warden import Warden
from . import options
from .display import TABLE_HEADER, Summary, table_row
from .event_file import EventFile
from .scan_memory import ScanMemory


class ScanFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


def scan(
    file: Annotated[Path, typer.Argument(help="Text, CSV, TSV or JSON; - for standard input.")],
    output_format: Annotated[
        ScanFormat | None,
        typer.Option("--format", help="The default is table on a terminal, and otherwise jsonl."),
    ] = None,
    names: options.Names = False,
    flagged: Annotated[
        bool, typer.Option("--flagged", help="Leave out verdicts that call for nothing.")
    ] = False,
    record: Annotated[
        bool, typer.Option("--record", help="Use the store: its settings, strikes and cases.")
    ] = False,
    stateless: Annotated[
        bool, typer.Option("--stateless", help="Judge each record alone: no strikes or context.")
    ] = False,
    dates: options.DateOrder = None,
    text_column: options.TextColumn = None,
    input_format: options.FileFormat = None,
    encoding: options.Encoding = "utf-8-sig",
    store: options.Store = None,
    policy: options.Policy = None,
    chat_model: options.ChatModel = None,
    name_model: options.NameModel = None,
    german_model: options.GermanModel = None,
) -> None:
    """Judge every record of a file, in order."""
    # Imported here, since rich would add a twentieth of a second to every `check`.
    from .scan_progress import ScanProgress

    if record and stateless:
        raise InputError("--record and --stateless ask for opposite things. Leave one out.")
    as_table = output_format is ScanFormat.TABLE or (not output_format and sys.stdout.isatty())
    warden = Warden(policy, chat_model=chat_model, name_model=name_model, german_model=german_model)
    dates = Dates.IGNORE if stateless else dates
    log = EventFile(file, "name" if names else "chat", text_column, input_format, encoding, dates)
    collect_rarely()
    summary = Summary()
    started = time.perf_counter()

    def finish(batch: list[Event | BadRecord], rest: Callable[[], list[Verdict]]) -> None:
        verdicts = rest()
        shown = [
            (event, verdict)
            for event, verdict in zip(_events(batch), verdicts, strict=True)
            if not flagged or verdict.needs_action
        ]
        with progress.hidden(summary.judged + len(verdicts)):
            if as_table and verdicts and not summary.judged:
                typer.secho(TABLE_HEADER, bold=True)
            _write(shown, as_table)
            log.report(batch)
        summary.add(verdicts)

    with (
        log.opened() as stream,
        ScanMemory(warden, store, record=record, stateless=stateless) as memory,
        ScanProgress(stream) as progress,
        # One batch is recorded and written while the network scores the next.
        OneBehind() as behind,
    ):
        batcher = in_batches if stream.seekable() else in_live_batches
        for batch in batcher(log.read(stream), _size):
            behind.run(partial(finish, batch, memory.judge(_events(batch))))
    took = f"Took {time.perf_counter() - started:.1f} s."
    typer.echo(f"{summary.describe()} {took}", err=not as_table)
    log.raise_if_any_refused()


def _events(batch: list[Event | BadRecord]) -> list[Event]:
    return [item for item in batch if isinstance(item, Event)]


def _size(item: Event | BadRecord) -> int:
    return len(item.text) if isinstance(item, Event) else 0


def _write(shown: list[tuple[Event, Verdict]], as_table: bool) -> None:
    if as_table:
        typer.echo("".join(f"{table_row(event.text, each)}\n" for event, each in shown), nl=False)
    else:
        typer.echo(msgspec.json.Encoder().encode_lines([each for _, each in shown]), nl=False)
