"""A batch's way through the worker. Each stage has one batch at a time, so order holds."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec
import structlog

from chatwarden.events import Event
from chatwarden.feed import Feed
from chatwarden.kafka import Publisher, Record, key_of
from chatwarden.memory import RecordingWarden
from chatwarden.memory.arrival import Arrival
from chatwarden.settings import Settings
from chatwarden.verdicts import Verdict

from .decoding import DeadLetter, decode
from .intake import Intake
from .monitoring import Monitor
from .patience import patiently


@dataclass
class _Job:
    records: list[Any]
    dead_letters: list[DeadLetter] = field(default_factory=list)
    arrivals: list[Arrival] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    encoded: list[Record] = field(default_factory=list)


def _on_thread(work: Callable[[_Job], None]) -> Callable[[_Job], Awaitable[None]]:
    return lambda job: asyncio.to_thread(work, job)


@dataclass
class Stages:
    settings: Settings
    intake: Intake
    recording: RecordingWarden
    feed: Feed | None
    publisher: Publisher
    monitor: Monitor

    def loops(self) -> list[Coroutine[None, None, None]]:
        judged, recorded = asyncio.Queue[_Job](1), asyncio.Queue[_Job](1)
        return [
            self._loop("score", self._take, _on_thread(self._judge), judged.put),
            self._loop("record", judged.get, _on_thread(self._record), recorded.put),
            self._loop("publish", recorded.get, self._publish, self._finish),
        ]

    async def _loop(
        self,
        stage: str,
        take: Callable[[], Awaitable[_Job]],
        work: Callable[[_Job], Awaitable[None]],
        pass_on: Callable[[_Job], Awaitable[None]],
    ) -> None:
        while job := await take():
            await patiently(self.monitor, stage, partial(work, job))
            await pass_on(job)

    async def _take(self) -> _Job:
        return _Job(await self.intake.batches.take())

    def _judge(self, job: _Job) -> None:
        names = self.settings.name_topic
        items = [decode(each, "name" if each.topic == names else "chat") for each in job.records]
        job.dead_letters = [item for item in items if isinstance(item, DeadLetter)]
        job.arrivals = self.recording.judge([item for item in items if isinstance(item, Event)])

    def _record(self, job: _Job) -> None:
        job.verdicts = job.verdicts or self.recording.record(job.arrivals)
        if self.feed:
            self.feed.publish(job.arrivals, job.verdicts)
        encode = msgspec.json.Encoder().encode
        job.encoded = [(key_of(each.community, each.author), encode(each)) for each in job.verdicts]

    async def _publish(self, job: _Job) -> None:
        await self.publisher.publish(self.settings.verdict_topic, job.encoded)
        if job.dead_letters:
            letters = [(None, msgspec.json.encode(letter)) for letter in job.dead_letters]
            await self.publisher.publish(self.settings.dead_letter_topic, letters)

    async def _finish(self, job: _Job) -> None:
        self.intake.finish(job.records)
        self.monitor.batch_size.observe(len(job.records))
        for labels, count in Counter((each.kind, each.action) for each in job.verdicts).items():
            self.monitor.verdicts.labels(*labels).inc(count)
        if letters := job.dead_letters:
            self.monitor.dead_letters.inc(len(letters))
            first = msgspec.structs.asdict(letters[0])
            structlog.get_logger().warning("Dead letters", count=len(letters), **first)
