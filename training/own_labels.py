"""The rows of a studio's own labelled file, such as `chatwarden cases export` writes."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from chatwarden.errors import EventError
from chatwarden.events import Event, Kind
from chatwarden.reading.header import Aliases
from chatwarden.reading.labels import bare_label
from chatwarden.reading.lines import BadRecord, Record
from chatwarden.reading.records import open_file, read_records
from chatwarden.spreadsheet import unguarded

from .errors import TrainingError

OWN = "own"

Row = TypeVar("Row")


def read_labelled(
    path: Path, kind: Kind, columns: Aliases, parse: Callable[[Record], Row | BadRecord]
) -> Iterator[Row]:
    """`parse` gets each record that is not blank, with its label in bare lower-case letters."""
    with open_file(path) as stream:
        for record in read_records(stream, str(path), columns):
            if isinstance(record, Record) and not str(record.fields["text"] or "").strip():
                continue
            tidied = record if isinstance(record, BadRecord) else _tidied(record, kind)
            parsed = tidied if isinstance(tidied, BadRecord) else parse(tidied)
            if isinstance(parsed, BadRecord):
                raise TrainingError(f"{path}, line {parsed.line}: {parsed.problem}")
            yield parsed


def _tidied(record: Record, kind: Kind) -> Record | BadRecord:
    line, fields = record
    label = bare_label(fields.get("label"))
    text = unguarded(fields["text"]) if isinstance(fields["text"], str) else fields["text"]
    try:
        return Record(line, fields | {"text": Event(text, kind=kind).text.strip(), "label": label})
    except EventError as error:
        return BadRecord(line, str(error))
