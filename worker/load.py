"""Sends events on a schedule, and times each until its verdict comes back."""

import asyncio
import secrets
import time
from array import array
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from aiokafka import AIOKafkaConsumer, TopicPartition

from chatwarden.errors import StreamError
from chatwarden.events import Event
from chatwarden.kafka import (
    Publisher,
    connected,
    connection_options,
    create_missing_topics,
    open_publisher,
    records_by_topic,
)
from chatwarden.settings import Settings

# An event, and when to send it in seconds from the start. None is as soon as possible.
Planned = tuple[Event, float | None]

_MOST_AT_ONCE = 2000
_TICK = 0.008


class Trace:
    """When each event was due and when it was answered, in seconds from the start."""

    def __init__(self) -> None:
        self.prefix = f"replay-{secrets.token_hex(4)}-"
        self.started = time.perf_counter()
        self.planned = array("d")
        # Zero until a verdict comes.
        self.arrived = array("d")
        self.answered = 0
        self.repeated = 0
        self._opening = f'{{"id":"{self.prefix}'.encode()

    def now(self) -> float:
        return time.perf_counter() - self.started

    def note(self, verdicts: Iterable[bytes | None]) -> None:
        """The topic may carry a live stream too, so only a verdict's first bytes are read."""
        now, start = self.now(), len(self._opening)
        for verdict in verdicts:
            if verdict and verdict.startswith(self._opening):
                number = int(verdict[start : verdict.index(b'"', start)])
                if self.arrived[number]:
                    self.repeated += 1
                else:
                    self.arrived[number] = now
                    self.answered += 1


class Load:
    def __init__(self, settings: Settings, publisher: Publisher, verdicts: Any) -> None:
        self._settings = settings
        self._publisher = publisher
        self._verdicts = verdicts

    async def run(
        self, plan: Iterable[Planned], patience: float, progress: Callable[[Trace], object]
    ) -> Trace:
        """End when every event is answered, or nothing has moved for `patience` seconds."""
        trace = Trace()
        sending = asyncio.create_task(self._send(plan, trace))
        try:
            answered, moved = 0, 0.0
            while not sending.done() or trace.answered < len(trace.planned):
                fetched = await self._verdicts.getmany(timeout_ms=100)
                for records in fetched.values():
                    trace.note([record.value for record in records])
                progress(trace)
                if sending.done():
                    sending.result()
                if trace.answered > answered or trace.answered == len(trace.planned):
                    answered, moved = trace.answered, trace.now()
                elif trace.now() - moved > patience:
                    break
            else:
                sending.result()
        finally:
            sending.cancel()
        if trace.planned and not trace.answered:
            raise StreamError(
                f"No verdict came within {patience:g} s. Start `chatwarden worker` on the same "
                "Kafka and topics, and see that its /health says ok."
            )
        return trace

    async def _send(self, plan: Iterable[Planned], trace: Trace) -> None:
        due: list[Event] = []
        sent: list[asyncio.Future[Any]] = []

        async def flush() -> None:
            earlier = sent[:]
            sent.clear()
            for topic, records in records_by_topic(self._settings, due).items():
                sent.extend(await self._publisher.send(topic, records))
            due.clear()
            await asyncio.gather(*earlier)

        for number, (event, at) in enumerate(plan):
            if number % _MOST_AT_ONCE == 0 or (at is not None and at > trace.now()):
                await flush()
                await asyncio.sleep(0 if at is None else max(_TICK, at - trace.now()))
            trace.planned.append(trace.now() if at is None else at)
            trace.arrived.append(0)
            # Players of its own keep the run apart from real ones, and from other runs.
            author = event.author and f"{trace.prefix}{event.author}"
            event = msgspec.structs.replace(
                event, id=f"{trace.prefix}{number}", author=author, id_is_line_number=False
            )
            due.append(event)
        await flush()
        await asyncio.gather(*sent)


@asynccontextmanager
async def open_load(settings: Settings) -> AsyncIterator[Load]:
    await create_missing_topics(settings)
    topic = settings.verdict_topic
    # With no group it takes nothing from the game's own consumers, and commits nothing.
    verdicts = AIOKafkaConsumer(**connection_options(settings), fetch_max_wait_ms=50)
    async with open_publisher(settings) as publisher, connected(verdicts, settings):
        places = [TopicPartition(topic, number) for number in await publisher.partitions(topic)]
        verdicts.assign(places)
        await verdicts.seek_to_end(*places)
        yield Load(settings, publisher, verdicts)
