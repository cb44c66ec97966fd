"""Records as events."""

from collections.abc import Iterable, Iterator

from ..errors import EventError, InputError
from ..events import Event, Kind, parse_event
from .header import Aliases
from .lines import BadRecord, Record
from .times import AmbiguousDateError, TimeReader, is_time_of_day

_TEXT_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "chat": ("text", "message", "content", "utterance", "name"),
    "name": ("name", "text", "message", "content", "utterance"),
}
_OTHER_COLUMNS = {
    "id": ("id", "message_id", "msg_id", "event_id", "index"),
    "kind": ("kind",),
    "community": ("community", "community_id", "guild", "guild_id", "server", "server_id"),
    "channel": ("channel", "channel_id", "room", "match", "match_id"),
    "author": (
        *("author_id", "author", "player_id", "player", "user_id", "user", "username"),
        *("sender", "nickname"),
    ),
    "sent_at": ("sent_at", "timestamp", "created_at", "datetime", "time", "date", "chat_time"),
    # Where the day and the time have a column each.
    "day": ("date",),
    "revision": ("revision",),
    "language": ("language", "lang"),
    "source": ("source",),
    "profile": ("profile",),
    "dry_run": ("dry_run",),
}
_MOST_WAITING_CHARACTERS = 50_000_000
_ROOM_FOR_FIELDS = 300


def event_columns(kind: Kind, text_column: str | None) -> Aliases:
    return {"text": (text_column,) if text_column else _TEXT_COLUMNS[kind], **_OTHER_COLUMNS}


def to_events(
    records: Iterable[Record | BadRecord], kind: Kind, times: TimeReader | None = None
) -> Iterator[Event | BadRecord]:
    """Records with an ambiguous date wait for a later one to show whether the day comes first."""
    times = times or TimeReader()
    waiting: list[Record | BadRecord] = []
    doubt: InputError | None = None
    characters = 0
    for record in records:
        try:
            event = _to_event(record, kind, times)
        except AmbiguousDateError as error:
            doubt = doubt or InputError(f"Line {record.line}: {error}")
        if doubt is None:
            yield event
            continue
        waiting.append(record)
        characters += _ROOM_FOR_FIELDS + len(str(record[1]))
        if times.dates:
            yield from (_to_event(each, kind, times) for each in waiting)
            waiting, doubt = [], None
        elif characters > _MOST_WAITING_CHARACTERS:
            break
    if doubt:
        raise doubt


def _to_event(record: Record | BadRecord, kind: Kind, times: TimeReader) -> Event | BadRecord:
    """A record without an id takes its line number, so that its verdict can be traced."""
    if isinstance(record, BadRecord):
        return record
    line, fields = record.line, dict(record.fields)
    if fields.get("id") is None:
        fields["id"], fields["id_is_line_number"] = str(line), True
    fields["kind"] = str(fields.get("kind") or kind).lower()
    try:
        if (written := fields.get("sent_at")) is not None:
            if "day" in fields and is_time_of_day(written):
                written = f"{fields['day']} {written}"
            # Time matters to a verdict only through what is remembered of an author.
            matters = times.every_time or fields.get("author") is not None
            fields["sent_at"] = times.read(written) if matters else None
        return parse_event(fields)
    except EventError as error:
        return BadRecord(line, str(error))
