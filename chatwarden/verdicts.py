"""What comes out of the pipeline."""

from enum import StrEnum
from typing import Literal

import msgspec

from .events import Kind


class Action(StrEnum):
    ALLOW = "allow"
    WARN = "warn"
    HIDE = "hide"
    ESCALATE = "escalate"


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
    notice: Literal["warning", "hidden", "support"]
    text: str


class OpenCase(_Effect, frozen=True, kw_only=True):
    """Call a moderator."""

    type: Literal["case"] = "case"
    topic: str
    urgent: bool


Effect = Delete | Notify | OpenCase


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
