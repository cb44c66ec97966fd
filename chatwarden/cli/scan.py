import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
import typer

from ..batching import in_batches, in_live_batches
from ..errors import InputError
from ..events import Event, Kind
from ..reading.events import event_columns, to_events
from ..reading.lines import BadRecord
from ..reading.records import InputFormat, open_file, read_records
from ..reading.times import Dates
from ..verdicts import Verdict
from ..warden import Warden
from . import options
from .display import TABLE_HEADER, Summary, printable, table_row
from .scan_memory import ScanMemory


class ScanFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


def scan(
    file: Annotated[Path, typer.Argument(help="Text, CSV, TSV or JSONL; - for standard input.")],
    output_format: Annotated[
        ScanFormat | None,
        typer.Option("--format", help="The default is table on a terminal, and otherwise jsonl."),
    ] = None,
    names: Annotated[bool, typer.Option("--names", help="Judge records as names.")] = False,
    flagged: Annotated[
        bool, typer.Option("--flagged", help="Leave out verdicts that call for nothing.")
    ] = False,
    record: Annotated[
        bool, typer.Option("--record", help="Use the store: its settings, strikes and cases.")
    ] = False,
    stateless: Annotated[
        bool, typer.Option("--stateless", help="Judge each record alone: no strikes or context.")
    ] = False,
    dates: Annotated[
        Dates | None, typer.Option(help="How to read a date such as 03/01/2027.")
    ] = None,
    text_column: Annotated[str | None, typer.Option(help="The column that holds the text.")] = None,
    input_format: Annotated[
        InputFormat | None, typer.Option(help="The default follows the file's suffix.")
    ] = None,
    encoding: Annotated[str, typer.Option(help="Such as cp1252 or utf-16.")] = "utf-8-sig",
    store: options.Store = None,
    policy: options.Policy = None,
    chat_model: options.ChatModel = None,
    name_model: options.NameModel = None,
) -> None:
    """Judge every record of a file, in order."""
    # Imported here, since rich would add a twentieth of a second to every `check`.
    from .scan_progress import ScanProgress

    if record and stateless:
        raise InputError("--record and --stateless ask for opposite things. Leave one out.")
    as_table = output_format is ScanFormat.TABLE or (not output_format and sys.stdout.isatty())
    name = "standard input" if file == Path("-") else str(file)
    warden = Warden(policy, chat_model=chat_model, name_model=name_model)
    kind: Kind = "name" if names else "chat"
    summary = Summary()
    started = time.perf_counter()
    with (
        _opened(file) as stream,
        ScanMemory(warden, store, record=record, stateless=stateless) as judge,
        ScanProgress(stream) as progress,
    ):
        columns = event_columns(kind, text_column)
        records = read_records(stream, name, columns, input_format=input_format, encoding=encoding)
        batcher = in_batches if stream.seekable() else in_live_batches
        for batch in batcher(to_events(records, kind, Dates.IGNORE if stateless else dates), _size):
            events = [item for item in batch if isinstance(item, Event)]
            verdicts = judge.check_events(events)
            shown = [
                (event, verdict)
                for event, verdict in zip(events, verdicts, strict=True)
                if not flagged or verdict.needs_action
            ]
            with progress.hidden(summary.judged + len(verdicts)):
                if as_table and verdicts and not summary.judged:
                    typer.secho(TABLE_HEADER, bold=True)
                _write(shown, as_table)
                summary.refused += _report_bad_records(name, batch)
            summary.add(verdicts)
    took = f"Took {time.perf_counter() - started:.1f} s."
    typer.echo(f"{summary.describe()} {took}", err=not as_table)
    if summary.refused:
        raise InputError(f"{summary.refused:,} refused. Correct the lines named above.")


@contextmanager
def _opened(file: Path) -> Iterator[BinaryIO]:
    if file != Path("-") and file.is_file():
        with open_file(file) as stream:
            yield stream
    else:
        # A thread may still be waiting on a pipe, and closing it would wait for that thread.
        yield open(0, "rb", closefd=False) if file == Path("-") else open_file(file)  # noqa: SIM115


def _size(item: Event | BadRecord) -> int:
    return len(item.text) if isinstance(item, Event) else 0


def _write(shown: list[tuple[Event, Verdict]], as_table: bool) -> None:
    if as_table:
        typer.echo("".join(f"{table_row(event.text, each)}\n" for event, each in shown), nl=False)
    else:
        typer.echo(msgspec.json.Encoder().encode_lines([each for _, each in shown]), nl=False)


def _report_bad_records(name: str, batch: Iterable[Event | BadRecord]) -> int:
    bad = [item for item in batch if isinstance(item, BadRecord)]
    for line, problem in bad:
        typer.echo(printable(f"{name}, line {line}: {problem}"), err=True)
    return len(bad)
