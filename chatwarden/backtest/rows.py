"""A log's events, each with its label if it has one."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ..events import Event, Kind
from ..labels import Label
from ..reading.events import to_events
from ..reading.labels import CLASSES, IS_TOXIC, bare_label
from ..reading.lines import BadRecord, Record
from ..reading.times import Dates, TimeReader
from ..spreadsheet import unguarded

HARMLESS = Label.NON_TOXIC.value


class Row(NamedTuple):
    line: int
    event: Event
    # A class, or "toxic" for any but the harmless one.
    label: str | None
    has_unknown_label: bool


def to_rows(
    records: Iterable[Record | BadRecord], kind: Kind, dates: Dates | None
) -> Iterator[Row | BadRecord]:
    # `to_events` gives one item for each record, but may read ahead.
    labels: deque[tuple[int, str]] = deque()

    def noted() -> Iterator[Record | BadRecord]:
        for record in records:
            written = record.fields.get("label") if isinstance(record, Record) else None
            labels.append((record.line, bare_label(written)))
            yield record

    for item in to_events(noted(), kind, TimeReader(dates, every_time=True)):
        line, label = labels.popleft()
        yield item if isinstance(item, BadRecord) else _row(line, item, label)


def _row(line: int, event: Event, written: str) -> Row:
    if not written or not event.text.strip():
        return Row(line, event, None, False)
    if written in IS_TOXIC:
        label = "toxic" if IS_TOXIC[written] else HARMLESS
    elif written in CLASSES:
        label = CLASSES[written].value
    else:
        return Row(line, event, None, True)
    # An export of cases guards its texts against spreadsheets.
    return Row(line, replace(event, text=unguarded(event.text)), label, False)
