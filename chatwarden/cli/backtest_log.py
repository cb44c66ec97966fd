"""A backtest's log as batches of rows, and its progress on stderr."""

import sys
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from rich.console import Console

from ..backtest.rows import Row, to_rows
from ..batching import in_batches
from ..errors import InputError
from ..reading.labels import LABEL_COLUMNS
from .event_file import EventFile


def batches_of(log: EventFile, stream: BinaryIO) -> Iterator[list[Row]]:
    return in_batches(_rows(log, stream), lambda row: len(row.event.text))


def _rows(log: EventFile, stream: BinaryIO) -> Iterator[Row]:
    is_empty = True
    for item in to_rows(log.records(stream, label=LABEL_COLUMNS), log.kind, log.dates):
        if isinstance(item, Row):
            is_empty = False
            yield item
        else:
            log.report([item])
    if is_empty:
        log.raise_if_any_refused()
        raise InputError(f"{log.name} holds no records. Name a log that has some.")


def with_progress(batches: Iterable[list[Row]]) -> Iterator[list[Row]]:
    """The line is up only while a batch is judged, so that it never crosses an error."""
    console, judged = Console(stderr=True, quiet=not sys.stderr.isatty()), 0
    for rows in batches:
        with console.status(f"{judged:,} judged"):
            yield rows
        judged += len(rows)
