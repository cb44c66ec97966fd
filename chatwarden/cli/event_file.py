"""A file of events as a command's options describe it, and the records that it refuses."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import typer

from ..errors import InputError
from ..events import Event, Kind
from ..reading.events import event_columns, to_events
from ..reading.lines import BadRecord, Record
from ..reading.records import InputFormat, open_file, read_records
from ..reading.times import Dates, TimeReader
from .display import printable

_STANDARD_INPUT = Path("-")


@dataclass
class EventFile:
    path: Path
    kind: Kind
    text_column: str | None
    input_format: InputFormat | None
    encoding: str
    dates: Dates | None
    refused: int = 0

    @property
    def name(self) -> str:
        return "standard input" if self.path == _STANDARD_INPUT else str(self.path)

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        if self.path == _STANDARD_INPUT:
            # A thread may still be waiting on a pipe, and closing it would wait for that thread.
            yield open(0, "rb", closefd=False)  # noqa: SIM115
        elif self.path.is_file():
            with open_file(self.path) as stream:
                yield stream
        else:
            yield open_file(self.path)

    def read(self, stream: BinaryIO, *, every_time: bool = False) -> Iterator[Event | BadRecord]:
        times = TimeReader(self.dates, every_time=every_time)
        return to_events(self.records(stream), self.kind, times)

    def records(self, stream: BinaryIO, **more: Sequence[str]) -> Iterator[Record | BadRecord]:
        """`more` gives the columns of fields that an event does not have."""
        columns = {**event_columns(self.kind, self.text_column), **more}
        return read_records(
            stream, self.name, columns, input_format=self.input_format, encoding=self.encoding
        )

    def report(self, items: Iterable[Event | BadRecord]) -> None:
        for item in items:
            if isinstance(item, BadRecord):
                self.refused += 1
                typer.echo(printable(f"{self.name}, line {item.line}: {item.problem}"), err=True)

    def raise_if_any_refused(self) -> None:
        if self.refused:
            raise InputError(f"{self.refused:,} refused. Correct the lines named above.")
