"""Actions over time, classes, and how often moderators overturn each."""

import time
from collections import Counter, defaultdict
from datetime import datetime
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Response

from chatwarden.clock import DAY, to_datetime
from chatwarden.memory.tallies import Cell

from .visit import Reading

router = APIRouter()

# From the foot of a column to its head.
ACTIONS = {
    "warn": "Warned",
    "hide": "Hidden",
    "escalate": "Escalated",
    "review": "Name held",
    "block": "Name blocked",
    "allow": "Left to a moderator",
}
_CLASSES = {"name": "Names", "report": "Reported by players", "self_harm": "Talk of self-harm"}
_PERIODS = (7, 14, 30)


class Column(NamedTuple):
    day: datetime
    actions: Counter[str]


class Class(NamedTuple):
    topic: str
    cases: int
    decided: int
    overturned: int


@router.get("/charts")
def charts(visit: Reading, days: Annotated[int, Query(ge=1, le=90)] = 14) -> Response:
    is_behind = visit.console.upkeep.is_behind()
    counts = visit.memory.overview.counts(visit.community)
    today = int(time.time() // DAY)
    # A recorded log may lie wholly in the past.
    latest = max((cell.day for cell in counts), default=today)
    last = today if latest > today - days else latest
    period = range(last - days + 1, last + 1)
    shown = Counter({cell: size for cell, size in counts.items() if cell.day in period})
    columns = _columns(shown, period)
    return visit.render(
        "charts.html",
        days=days,
        periods=_PERIODS,
        actions=ACTIONS,
        class_names=_CLASSES,
        columns=columns,
        top=_round_top(max(column.actions.total() for column in columns)),
        classes=_classes(shown),
        earlier=counts.total() - shown.total(),
        waiting=sum(visit.memory.overview.queue(visit.community, most=0).waiting.values()),
        is_behind=is_behind,
    )


def _columns(counts: Counter[Cell], period: range) -> list[Column]:
    columns = {day: Column(to_datetime(day * DAY), Counter()) for day in period}
    for cell, size in counts.items():
        columns[cell.day].actions[cell.action] += size
    return list(columns.values())


def _classes(counts: Counter[Cell]) -> list[Class]:
    outcomes = defaultdict[str, Counter[str]](Counter)
    for cell, size in counts.items():
        outcomes[cell.topic][cell.outcome] += size
    classes = (
        Class(topic, each.total(), each["upheld"] + each["overturned"], each["overturned"])
        for topic, each in outcomes.items()
    )
    return sorted(classes, key=lambda each: (-each.cases, each.topic))


def _round_top(highest: int) -> int:
    """The top of the axis, whose half is a round number too."""
    step: int = 2 * 10 ** (len(str(highest)) - 1)
    return max(1, -(-highest // step)) * step
