"""What a backtest finds, as values. They are also its JSON."""

from datetime import date, datetime
from typing import Generic, TypeVar

import msgspec

from ..verdicts import Span

Value = TypeVar("Value")


class Both(msgspec.Struct, Generic[Value]):
    old: Value
    new: Value


class Accuracy(msgspec.Struct):
    """A message counts as caught by any action but `allow`. A share of nothing is None."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int
    precision: float | None
    recall: float | None
    false_positive_rate: float | None
    recall_by_label: dict[str, float]


class Totals(msgspec.Struct):
    policy: str
    actions: dict[str, int]
    self_harm: int
    timeouts: int
    players_timed_out: int
    # Those that would wait for a moderator.
    cases: int
    urgent_cases: int
    # Over the days that have messages.
    cases_per_day: float | None
    accuracy: Accuracy | None


class Transition(msgspec.Struct):
    old: str
    new: str
    messages: int


class Day(msgspec.Struct):
    date: date
    messages: int
    cases: Both[int]


class Tuning(msgspec.Struct):
    false_positive_rate: float
    harmless_rows: int
    harmless_rows_needed: int
    # With 95% confidence, the rate on more chat of the same kind is no higher.
    upper_bound: float
    # By their keys in a policy file.
    thresholds: dict[str, Both[float]]


class Summary(msgspec.Struct):
    messages: int
    labelled: int
    changed: int
    old: Totals
    new: Totals
    transitions: list[Transition]
    days: list[Day]
    notes: list[str]
    tuning: Tuning | None = None


class Change(msgspec.Struct):
    line: int
    id: str | None
    community: str
    channel: str | None
    author: str | None
    sent_at: datetime | None
    text: str
    label: str | None
    old: str
    new: str
    # These two explain the harsher of the verdicts.
    reasons: tuple[str, ...]
    spans: tuple[Span, ...]


class Timeouts(msgspec.Struct):
    count: int
    # Their lengths added up, though one may start before another ends.
    seconds: int


class Player(msgspec.Struct):
    community: str
    author: str
    old: Timeouts
    new: Timeouts
