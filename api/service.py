"""How routes reach the warden and the memory without blocking the loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from threading import Lock
from typing import ParamSpec, TypeVar

from chatwarden.events import Event
from chatwarden.memory import RecordingWarden
from chatwarden.verdicts import Verdict

from . import limits
from .errors import OverloadError
from .health import Probes
from .lane import Judge, Lane
from .metrics import Metrics

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_EVENTS_OF_A_LIGHT_REQUEST = 32
_MOST_CHARACTERS_OF_A_LIGHT_REQUEST = 2000


class _Lanes:
    """Live chat must not wait behind a backfill, so heavy requests have a queue of their own."""

    def __init__(self, judge: Judge) -> None:
        # A second thread would halve light batches, whose cost is mostly that of a batch.
        self.light = Lane(judge, threads=1)
        self.heavy = Lane(judge, threads=2)

    async def submit(self, events: Sequence[Event]) -> list[Verdict]:
        if not events:
            return []
        characters = sum(len(event.text) for event in events)
        is_light = (
            len(events) <= _MOST_EVENTS_OF_A_LIGHT_REQUEST
            and characters <= _MOST_CHARACTERS_OF_A_LIGHT_REQUEST
        )
        return await (self.light if is_light else self.heavy).submit(events, characters)


class Service:
    """Whatever touches `memory` or `recording` blocks, so it goes through `call`."""

    def __init__(self, recording: RecordingWarden) -> None:
        self.recording = recording
        self.memory = recording.memory
        self.metrics = Metrics(lambda: sum(lane.waiting for lane in self._lanes))
        self.probes = Probes(recording)
        self._checks = _Lanes(self._check)
        self._records = _Lanes(self._record)
        self._lanes = [
            lane for each in (self._checks, self._records) for lane in (each.light, each.heavy)
        ]
        self._committing = Lock()
        self._calls = 0

    async def check(self, events: Sequence[Event]) -> list[Verdict]:
        """Judge each alone under the process's policy, and leave the store alone."""
        return await self._checks.submit(events)

    async def record(self, events: Sequence[Event]) -> list[Verdict]:
        """Judge under each community's settings, with strikes, context and cases."""
        return await self._records.submit(events)

    async def call(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kw: Arguments.kwargs
    ) -> Result:
        if self._calls >= limits.MOST_CALLS_WAITING:
            raise OverloadError("Too many requests are waiting for the store.")
        self._calls += 1
        try:
            return await asyncio.to_thread(work, *args, **kw)
        finally:
            self._calls -= 1

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(lane.run()) for lane in self._lanes]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _check(self, events: list[Event]) -> list[Verdict]:
        return self.metrics.counted(self.recording.warden.check_events(events))

    def _record(self, events: list[Event]) -> list[Verdict]:
        arrivals = self.recording.judge(events)
        # Batches that share a player would conflict in the store, and do their work twice.
        with self._committing:
            return self.metrics.counted(self.recording.record(arrivals))
