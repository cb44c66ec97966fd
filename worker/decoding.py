"""Kafka's records as events, or as dead letters."""

from datetime import timedelta
from typing import Any

import msgspec

from chatwarden.clock import EPOCH
from chatwarden.errors import EventError
from chatwarden.events import Event, Kind, parse_event
from chatwarden.json_input import decode_json

LARGEST_RECORD = 1_000_000

_LATEST_MS = 253_402_300_799_000


class DeadLetter(msgspec.Struct, frozen=True):
    topic: str
    partition: int
    offset: int
    cause: str


def decode(record: Any, kind: Kind) -> Event | DeadLetter:
    try:
        return _event(record, kind)
    except EventError as error:
        return DeadLetter(record.topic, record.partition, record.offset, str(error))


def _event(record: Any, kind: Kind) -> Event:
    """What is missing comes from the record, so that each delivery gives the same event."""
    fields = _fields(record.value)
    if fields.get("id") is None:
        fields["id"] = f"{record.topic}-{record.partition}-{record.offset}"
    if fields.get("kind") is None:
        fields["kind"] = kind
    if fields.get("sent_at") is None and 0 < (record.timestamp or 0) < _LATEST_MS:
        fields["sent_at"] = EPOCH + timedelta(milliseconds=record.timestamp)
    return parse_event(fields)


def _fields(value: bytes | None) -> dict[str, Any]:
    if not value:
        raise EventError("The record is empty. Send a JSON object with a `text`.")
    if len(value) > LARGEST_RECORD:
        raise EventError(f"The record has over {LARGEST_RECORD:,} bytes. Send a smaller one.")
    fields = decode_json(value, "record")
    if not isinstance(fields, dict):
        raise EventError('This JSON is no object. Send {"text": "…"}.')
    return fields
