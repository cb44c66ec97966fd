"""Records as events."""

from collections.abc import Iterable, Iterator

from ..errors import EventError
from ..events import Event, Kind, parse_event
from .header import Aliases
from .lines import BadRecord, Record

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
    "revision": ("revision",),
    "language": ("language", "lang"),
    "source": ("source",),
    "profile": ("profile",),
    "dry_run": ("dry_run",),
}


def event_columns(kind: Kind, text_column: str | None) -> Aliases:
    return {"text": (text_column,) if text_column else _TEXT_COLUMNS[kind], **_OTHER_COLUMNS}


def to_events(records: Iterable[Record | BadRecord], kind: Kind) -> Iterator[Event | BadRecord]:
    """A record without an id takes its line number, so that its verdict can be traced."""
    for record in records:
        if isinstance(record, BadRecord):
            yield record
            continue
        line, fields = record
        if fields.get("id") is None:
            fields["id"] = str(line)
        fields["kind"] = str(fields.get("kind") or kind).lower()
        try:
            yield parse_event(fields)
        except EventError as error:
            yield BadRecord(line, str(error))
