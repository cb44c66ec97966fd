"""What comes out of the pipeline."""

from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

import msgspec

from .events import Event, Kind


class Action(StrEnum):
    ALLOW = "allow"
    WARN = "warn"
    HIDE = "hide"
    ESCALATE = "escalate"


SEVERITY: dict[str, int] = {action: rank for rank, action in enumerate(Action)}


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


class _Effect(msgspec.Struct, frozen=True, gc=False, tag_field="type"):
    community: str
    channel: str | None
    author: str | None
    message: str | None

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Delete(_Effect, frozen=True, tag="delete"):
    pass


class Notify(_Effect, frozen=True, kw_only=True, tag="notify"):
    """Tell the author. `text` is ours, and never quotes theirs. `case` is what they can appeal."""

    notice: Literal["warning", "hidden", "support", "name", "decision"]
    text: str
    case: str | None = None


class Timeout(_Effect, frozen=True, kw_only=True, tag="timeout"):
    """`until` counts from the event's own time, so for a late event it may have passed."""

    seconds: int
    until: datetime


class OpenCase(_Effect, frozen=True, kw_only=True, tag="case"):
    """Call a moderator. A raid's case `replaces` those that its first messages opened."""

    topic: str
    urgent: bool
    case: str | None = None
    replaces: tuple[str, ...] = ()


class Restore(_Effect, frozen=True, tag="restore"):
    pass


class LiftTimeout(_Effect, frozen=True, tag="lift_timeout"):
    """`until` is when it would have ended. One that ends later is somebody else's, and stays."""

    until: datetime | None = None


class ApproveName(_Effect, frozen=True, tag="approve_name"):
    pass


class RejectName(_Effect, frozen=True, tag="reject_name"):
    pass


Effect = Delete | Notify | Timeout | OpenCase | Restore | LiftTimeout | ApproveName | RejectName
# Community, channel, author and message.
Target = tuple[str, str | None, str | None, str | None]


def target_of(event: Event) -> Target:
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

    @property
    def speaks_of_self_harm(self) -> bool:
        signal = self.signals.get("self_harm")
        return signal is not None and signal.label == "yes"

    @property
    def needs_action(self) -> bool:
        return self.action != "allow" or bool(self.effects)

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()


def subject_of(event: Event) -> tuple[str | None, Kind, str, str | None, str | None, int]:
    """The first arguments of a verdict."""
    return event.id, event.kind, event.community, event.channel, event.author, event.revision
