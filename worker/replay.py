"""A chat log as load: at a rate, at its own pace, flat out, or in rising steps."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from chatwarden.errors import InputError
from chatwarden.events import Event
from chatwarden.memory.identity import time_of

from .load import Load, Planned, Trace
from .report import Report, summarise

_STEP_FACTOR = 1.25
_MOST_STEPS = 40


def harmless(event: Event) -> Event:
    """A dry run has no effects, and leaves no strike or case."""
    return replace(event, source="replay", dry_run=True)


def at_rate(events: Iterable[Event], rate: float | None) -> Iterator[Planned]:
    return ((event, number / rate if rate else None) for number, event in enumerate(events))


def at_own_pace(events: Iterable[Event], factor: float) -> Iterator[Planned]:
    """An event with no time, or out of order, goes with the one before it."""
    first, at = None, 0.0
    for event in events:
        if event.sent_at is not None:
            sent = time_of(event, float("inf"))
            first = sent if first is None else first
            at = max(at, (sent - first) / factor)
        elif first is None:
            raise InputError("The log does not start with a time, so it has no pace. Use --rate.")
        yield event, at


async def find_limit(
    load: Load,
    events: Iterator[Event],
    first_rate: float,
    *,
    limit_ms: float,
    step_seconds: float,
    patience: float,
    progress: Callable[[Trace], object],
) -> list[Report]:
    """Raise the rate until p99 passes the limit or an event is lost. `events` must not end."""
    reports: list[Report] = []
    for step in range(_MOST_STEPS):
        rate = round(first_rate * _STEP_FACTOR**step, 1)
        plan = at_rate(islice(events, max(1, round(rate * step_seconds))), rate)
        reports.append(summarise(await load.run(plan, patience, progress), rate))
        if not reports[-1].keeps(limit_ms):
            break
    return reports
