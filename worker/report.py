"""What a replay measured."""

import msgspec
import numpy as np
from numpy.typing import NDArray

from chatwarden.errors import InputError

from .load import Trace

_MOST_POINTS = 60
_FEWEST_IN_A_POINT = 20


class Latency(msgspec.Struct, frozen=True):
    """From the planned send time, so that a sender which falls behind hides nothing."""

    p50_ms: float
    p95_ms: float
    p99_ms: float


class Point(Latency, frozen=True):
    second: float


class Report(Latency, frozen=True):
    planned_rate: float | None
    sent: int
    lost: int
    repeated: int
    seconds: float
    throughput: float
    timeline: list[Point]

    def keeps(self, limit_ms: float) -> bool:
        return not self.lost and self.p99_ms <= limit_ms


def summarise(trace: Trace, planned_rate: float | None) -> Report:
    if not trace.planned:
        raise InputError("The file holds no events. Check it with `chatwarden scan`.")
    planned, arrived = np.array(trace.planned), np.array(trace.arrived)
    planned, arrived = planned[arrived > 0], arrived[arrived > 0]
    waits = 1000 * (arrived - planned)
    points = max(1, min(_MOST_POINTS, len(waits) // _FEWEST_IN_A_POINT))
    seconds = float(arrived.max())
    return Report(
        *_percentiles(waits),
        planned_rate=planned_rate,
        sent=len(trace.planned),
        lost=len(trace.planned) - trace.answered,
        repeated=trace.repeated,
        seconds=round(seconds, 3),
        throughput=round(trace.answered / seconds, 1),
        timeline=[
            Point(*_percentiles(waits[rows]), second=round(float(planned[rows[-1]]), 3))
            for rows in np.array_split(np.arange(len(waits)), points)
        ],
    )


def _percentiles(waits: NDArray[np.float64]) -> tuple[float, float, float]:
    p50, p95, p99 = np.percentile(waits, (50, 95, 99)).round(1).tolist()
    return p50, p95, p99
