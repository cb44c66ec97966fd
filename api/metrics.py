"""What Prometheus reads. No label holds anything that a caller sent."""

from collections import Counter as Tally
from collections.abc import Callable
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from chatwarden.verdicts import Verdict


class Metrics:
    def __init__(self, waiting: Callable[[], int]) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        ours: dict[str, Any] = {"namespace": "chatwarden_api", "registry": self.registry}
        self.requests = Histogram(
            "request_seconds", "From a request to its reply.", ["route", "status"], **ours
        )
        self._verdicts = Counter("verdicts", "Verdicts given.", ["kind", "action"], **ours)
        self._batch_size = Histogram(
            "batch_size", "Events in a shared batch.", buckets=[4**n for n in range(7)], **ours
        )
        Gauge("waiting", "Events that have no verdict yet.", **ours).set_function(waiting)

    def counted(self, batch: list[Verdict]) -> list[Verdict]:
        self._batch_size.observe(len(batch))
        for labels, count in Tally((each.kind, each.action) for each in batch).items():
            self._verdicts.labels(*labels).inc(count)
        return batch
