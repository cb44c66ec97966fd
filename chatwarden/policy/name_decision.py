"""From a name's score and findings to an action. Pure: no clock, store or network."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..events import Event
from ..verdicts import Decision, Effect, NameAction, Notify, OpenCase, target_of
from .rules import NameThresholds

FindingKind = Literal[
    "blocked_term", "impersonation", "possible_impersonation", "offensive", "suspect"
]

_REASONS: dict[FindingKind, str] = {
    "blocked_term": "`{part}` reads as the blocked term “{reading}”.",
    "impersonation": "`{part}` reads as “{reading}”, which is reserved for staff.",
    "possible_impersonation": "`{part}` reads as “{reading}”, which may pass for staff.",
    "offensive": "`{part}` reads as “{reading}”.",
    "suspect": "`{part}` reads as “{reading}”, which resembles offensive names.",
}
_REFUSED = "That name cannot be used. Please choose another."


class Finding(NamedTuple):
    """A part of the name as sent, and how it was read."""

    kind: FindingKind
    start: int
    end: int
    reading: str


def decide_name(
    event: Event,
    score: float,
    findings: Sequence[Finding],
    thresholds: NameThresholds,
    *,
    is_blank: bool,
) -> Decision:
    kinds = {finding.kind for finding in findings}
    effect: Effect
    if is_blank or score >= thresholds.block or kinds & {"blocked_term", "impersonation"}:
        action, effect = NameAction.BLOCK, Notify(*target_of(event), notice="name", text=_REFUSED)
    elif score >= thresholds.review or "possible_impersonation" in kinds:
        action, effect = NameAction.REVIEW, OpenCase(*target_of(event), topic="name", urgent=False)
    else:
        return Decision(NameAction.ALLOW)
    reasons = ["The name is blank."] if is_blank else [_reason(event, each) for each in findings]
    return Decision(action, tuple(dict.fromkeys(reasons)), () if event.dry_run else (effect,))


def _reason(event: Event, finding: Finding) -> str:
    # The part stands between backticks, and must not be able to leave them.
    written = event.text[finding.start : finding.end].replace("`", "'")
    part = "".join(character if character.isprintable() else "·" for character in written)
    return _REASONS[finding.kind].format(part=part, reading=finding.reading)
