"""What goes into the pipeline."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec

from .discord_ids import SOURCE
from .errors import EventError

Kind = Literal["chat", "name"]

LONGEST_TEXT: dict[Kind, int] = {"chat": 25_000, "name": 200}
# A verdict repeats the ids in each effect, and must still fit in a Kafka record.
LONGEST_ID = 512
DEFAULT_COMMUNITY = "default"

ID_FIELDS = ("id", "community", "channel", "author")
_SHORT_FIELDS = (*ID_FIELDS, "language", "source", "profile")


class Event(msgspec.Struct, frozen=True, gc=False):
    text: str
    id: str | None = None
    kind: Kind = "chat"
    community: str = DEFAULT_COMMUNITY
    channel: str | None = None
    author: str | None = None
    sent_at: datetime | None = None
    revision: Annotated[int, msgspec.Meta(ge=0)] = 0
    language: str | None = None
    source: str | None = None
    profile: str | None = None
    dry_run: bool = False
    # Another file has the same line numbers, so they do not tell one message from another.
    id_is_line_number: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise EventError(f"The text is of type {type(self.text).__name__}. Pass a string.")
        if (limit := LONGEST_TEXT.get(self.kind)) is None:
            raise EventError("The kind is unknown. Use chat or name.")
        if len(self.text) > limit:
            raise EventError(
                f"The text has {len(self.text):,} characters, and the limit for "
                f"{'chat' if self.kind == 'chat' else 'a name'} is {limit:,}. Send a shorter one."
            )
        # Text can be judged without the half character. Two ids could become one.
        ids = f"{self.id}{self.community}{self.channel}{self.author}"
        if not ids.isascii() and encodable(ids) != ids:
            raise EventError("An id holds a lone surrogate. Pass whole characters.")


def is_from_discord(source: str | None) -> bool:
    return source is not None and source.strip().lower() == SOURCE


def encodable(text: str) -> str:
    """A lone surrogate becomes a question mark, so that offsets still hold."""
    return text.encode(errors="replace").decode()


def parse_event(fields: Mapping[str, Any]) -> Event:
    """Build an event from outside data. A null field is a missing one."""
    given = {name: value for name, value in fields.items() if value is not None}
    for name in _SHORT_FIELDS:
        if (value := given.get(name)) is None:
            continue
        if type(value) is int and name in ID_FIELDS:
            given[name] = value = str(value)
        if type(value) is str and len(value) > LONGEST_ID:
            raise EventError(f"`{name}` has over {LONGEST_ID} characters. Shorten it.")
    try:
        return msgspec.convert(given, Event, strict=False)
    except msgspec.ValidationError as error:
        # msgspec quotes a wrong choice, which could be a player's text in the wrong column.
        cause = re.sub(r"(?s)Invalid enum value .* - at", "Expected chat or name - at", str(error))
        raise EventError(f"{cause.replace('$.', '')}. Correct that field.") from None
