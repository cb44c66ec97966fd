"""JSON as records: an object on each line, a list of objects, or an export from Discord."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import EventError, InputError
from ..json_input import decode_json
from . import discord_export
from .json_document import JsonDocument
from .lines import BadRecord, Line, Record, undecoded

_DOCUMENT = re.compile(r'\s*(?:[\[{]\s*$|\[\s*(?:\]\s*$|\{\s*(?:"|$)))')
_OBJECT = re.compile(r'\s*\{\s*"')
# An event's channel is never an object.
_EXPORT_MARKS = (r'"guild"\s*:\s*\{', r'"channel"\s*:\s*\{', r'"messages"\s*:\s*\[')
_CORRECT_IT = "Correct it."
_ONE_A_LINE = "Write one JSON object on each line."


def starts_json(first_line: str) -> bool:
    return bool(_OBJECT.match(first_line) or _DOCUMENT.match(first_line))


def starts_document(first_line: str) -> bool:
    """Rather than an object on each line."""
    return bool(_DOCUMENT.match(first_line)) or all(
        re.search(mark, first_line) for mark in _EXPORT_MARKS
    )


def read_object(
    line: Line, text_keys: Iterable[str], remedy: str = _ONE_A_LINE
) -> Record | BadRecord:
    if isinstance(record := _decode(line, remedy), BadRecord):
        return record
    for key in text_keys:
        if key in record.fields:
            return Record(line.number, record.fields | {"text": record.fields[key]})
    return BadRecord(line.number, "The object has no `text`. Add it, or pass --text-column.")


def read_document(
    pieces: Iterator[str], first_line: int, text_keys: Iterable[str]
) -> Iterator[Record | BadRecord]:
    """Several documents may follow one another, as `cat` leaves them."""
    document, position = JsonDocument(pieces, first_line), 0
    while opening := document.peek():
        if opening != "[":
            yield from _read_export(document)
            continue
        for item in document.items():
            position += 1
            record = read_object(item, text_keys, _CORRECT_IT)
            if isinstance(record, Record) and record.fields.get("id") is None:
                # A whole list may stand on one line.
                record.fields.update(id=str(position), id_is_line_number=True)
            yield record


def _read_export(document: JsonDocument) -> Iterator[Record | BadRecord]:
    about: dict[str, Any] = {}
    place = None
    for key in document.keys():  # noqa: SIM118
        if key == "messages" and (place := discord_export.place_of(about)):
            for item in document.items():
                record = _decode(item)
                yield record if isinstance(record, BadRecord) else place.read(record)
        elif key == "messages":
            break
        elif isinstance(part := _decode(document.value()), Record) and key in ("guild", "channel"):
            about[key] = part.fields
    if not place:
        raise InputError(
            "This JSON is neither a list of events nor a DiscordChatExporter export, which has its "
            f"`guild` and `channel` before its `messages`. {_ONE_A_LINE}"
        )


def _decode(written: Line, remedy: str = _CORRECT_IT) -> Record | BadRecord:
    if bad := undecoded(*written):
        return bad
    try:
        fields = decode_json(written.text.encode(errors="replace"), "record", remedy)
    except EventError as error:
        return BadRecord(written.number, str(error))
    if not isinstance(fields, dict):
        return BadRecord(written.number, 'This JSON is no object. Write {"text": "…"}.')
    return Record(written.number, fields)
