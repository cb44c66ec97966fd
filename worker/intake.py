"""The consumer: fetches as far as there is room, and commits only what is done."""

import asyncio
from contextlib import suppress
from itertools import chain
from typing import Any

import structlog
from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition, errors

from chatwarden.kafka import connection_options
from chatwarden.micro_batching import MicroBatches
from chatwarden.settings import Settings

from .monitoring import Monitor
from .patience import patiently

_SECONDS_BETWEEN_COMMITS = 0.5
_SECONDS_BETWEEN_LAG_CHECKS = 2
_SECONDS_FOR_KAFKA = 5
_SECONDS_TO_HAND_OVER = 20


class Intake(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self, settings: Settings, monitor: Monitor, batch_size: int, wait: float) -> None:
        self.consumer = AIOKafkaConsumer(
            **connection_options(settings),
            group_id=settings.kafka_group,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            # What is fetched ahead is bounded by this, for each partition.
            max_partition_fetch_bytes=128 * 1024,
            # While a fetch waits on quiet partitions, the busy ones cannot be fetched.
            fetch_max_wait_ms=50,
            heartbeat_interval_ms=1000,
            rebalance_timeout_ms=1000 * (_SECONDS_TO_HAND_OVER + 2 * _SECONDS_FOR_KAFKA),
        )
        self.consumer.subscribe([settings.chat_topic, settings.name_topic], listener=self)
        self.batches = MicroBatches[Any](lambda record: len(record.value or b"") // 4, batch_size)
        self._monitor = monitor
        self._wait = wait
        self._unfinished = 0
        self._idle = asyncio.Event()
        self._idle.set()
        self._uncommitted: dict[TopicPartition, int] = {}

    async def fetch(self) -> None:
        while True:
            await self._wait_for_room()
            fetched = await self.consumer.getmany(timeout_ms=1000, max_records=self.batches.room)
            if records := list(chain.from_iterable(fetched.values())):
                self._unfinished += len(records)
                self._idle.clear()
                await asyncio.shield(self.batches.put(records))
                if self.batches.room:
                    # Lets more gather, since a fetch and a batch each have a fixed cost.
                    await asyncio.sleep(self._wait)

    async def _wait_for_room(self) -> None:
        while not self.batches.room:
            with suppress(TimeoutError):
                return await asyncio.wait_for(self.batches.wait_for_room(), _SECONDS_FOR_KAFKA)
            # A consumer that stops polling is put out of its group.
            self.consumer.pause(*self.consumer.assignment())
            for partition, records in (await self.consumer.getmany()).items():
                self.consumer.seek(partition, records[0].offset)
            self.consumer.resume(*self.consumer.paused())
        return None

    def finish(self, records: list[Any]) -> None:
        """Batches must be finished in the order in which they were taken."""
        last = {(record.topic, record.partition): record.offset for record in records}
        self._uncommitted.update((TopicPartition(*place), n + 1) for place, n in last.items())
        self._unfinished -= len(records)
        if not self._unfinished:
            self._idle.set()

    async def drain(self) -> bool:
        """Finish and commit what was fetched. Return whether that worked in time."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), _SECONDS_TO_HAND_OVER)
        return await self._commit() and self._idle.is_set()

    async def _commit(self) -> bool:
        """A commit that fails costs nothing but a repeat."""
        offsets, own = dict(self._uncommitted), self.consumer.assignment()
        try:
            if due := {place: offset for place, offset in offsets.items() if place in own}:
                await asyncio.wait_for(self.consumer.commit(due), _SECONDS_FOR_KAFKA)
        except (errors.KafkaError, TimeoutError) as error:
            structlog.get_logger().warning("Offsets not committed", cause=type(error).__name__)
            return False
        self._uncommitted = dict(self._uncommitted.items() - offsets.items())
        return True

    async def keep_committing(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_COMMITS)
            await self._commit()

    async def watch_lag(self) -> None:
        while True:
            await patiently(self._monitor, "lag", self._measure_lag)
            await asyncio.sleep(_SECONDS_BETWEEN_LAG_CHECKS)

    async def _measure_lag(self) -> None:
        lags = {}
        async with asyncio.timeout(_SECONDS_FOR_KAFKA):
            ends = await self.consumer.end_offsets(list(self.consumer.assignment()))
            for place, end in ends.items():
                done = self._uncommitted.get(place) or await self.consumer.committed(place)
                if done is None:
                    done = (await self.consumer.beginning_offsets([place]))[place]
                lags[place] = max(0, end - done)
        self._monitor.lag.clear()
        for place, lag in lags.items():
            self._monitor.lag.labels(*place).set(lag)

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        await self.drain()

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._monitor.troubles.pop("start", None)
        structlog.get_logger().info("Consuming", partitions=len(assigned))
