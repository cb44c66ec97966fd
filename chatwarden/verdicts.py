"""What comes out of the pipeline."""

from enum import StrEnum
from typing import Literal, NamedTuple

import msgspec

from .events import Event, Kind


class Action(StrEnum):
    ALLOW = "allow"
    WARN = "warn"
    HIDE = "hide"
    ESCALATE = "escalate"


class NameAction(StrEnum):
    ALLOW = "allow"
    REVIEW = "review"
    BLOCK = "block"


class Signal(msgspec.Struct, frozen=True, gc=False):
    label: str
    score: float


class Span(msgspec.Struct, frozen=True, gc=False):
    """Words that weighed, as code-point offsets into the text as sent."""

    start: int
    end: int
    weight: float


class _Effect(msgspec.Struct, frozen=True, gc=False):
    community: str
    channel: str | None
    author: str | None
    message: str | None


class Delete(_Effect, frozen=True, kw_only=True):
    type: Literal["delete"] = "delete"


class Notify(_Effect, frozen=True, kw_only=True):
    """Tell the author. `text` is ours, and never quotes theirs."""

    type: Literal["notify"] = "notify"
    notice: Literal["warning", "hidden", "support", "name"]
    text: str


class OpenCase(_Effect, frozen=True, kw_only=True):
    """Call a moderator."""

    type: Literal["case"] = "case"
    topic: str
    urgent: bool


Effect = Delete | Notify | OpenCase


def target_of(event: Event) -> tuple[str, str | None, str | None, str | None]:
    """The first arguments of any effect."""
    return event.community, event.channel, event.author, event.id


class Decision(NamedTuple):
    action: Action | NameAction
    reasons: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()


class Verdict(msgspec.Struct, frozen=True, gc=False):
    id: str | None
    kind: Kind
    community: str
    channel: str | None
    author: str | None
    revision: int
    action: str
    label: str
    score: float
    scores: dict[str, float]
    signals: dict[str, Signal]
    spans: tuple[Span, ...]
    reasons: tuple[str, ...]
    effects: tuple[Effect, ...]
    model: str
    policy: str

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()


def subject_of(event: Event) -> tuple[str | None, Kind, str, str | None, str | None, int]:
    """The first arguments of a verdict."""
    return event.id, event.kind, event.community, event.channel, event.author, event.revision
