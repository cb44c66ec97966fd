"""Starts a worker's parts, and stops them in order."""

import asyncio
import signal
from functools import partial

import structlog
from aiokafka.errors import KafkaError

from chatwarden.errors import StreamError
from chatwarden.feed import Feed
from chatwarden.garbage import collect_rarely
from chatwarden.kafka import connected, create_missing_topics, open_publisher
from chatwarden.memory import Memory, RecordingWarden
from chatwarden.settings import Settings
from chatwarden.store.opening import is_redis, open_store
from chatwarden.warden import Warden

from .decisions import DecisionRelay
from .intake import Intake
from .monitoring import Monitor
from .patience import patiently
from .stages import Stages


class Worker:
    def __init__(
        self, settings: Settings, warden: Warden, *, batch_size: int, wait: float, partitions: int
    ) -> None:
        self.monitor = Monitor()
        self._settings = settings
        self._warden = warden
        self._new_intake = partial(Intake, settings, self.monitor, batch_size, wait)
        self._partitions = partitions
        self._stopping = asyncio.Event()
        self._is_consuming = False

    async def run(self) -> None:
        """Work until SIGTERM or SIGINT, then finish what was fetched."""
        work = asyncio.create_task(self._work())
        for number in signal.SIGTERM, signal.SIGINT:
            asyncio.get_running_loop().add_signal_handler(number, self._stop, work)
        try:
            await work
        except asyncio.CancelledError:
            structlog.get_logger().info("Stopped at once")
        except KafkaError as error:
            raise StreamError(
                f"Kafka refused the worker ({type(error).__name__}). Check its rights to the "
                "topics and the group. Whatever was not committed will come again."
            ) from None

    def _stop(self, work: asyncio.Task[None]) -> None:
        """Before it consumes, or at a second signal, there is nothing to wait for."""
        if self._stopping.is_set() or not self._is_consuming:
            work.cancel()
        self._stopping.set()

    async def _work(self) -> None:
        settings, log = self._settings, structlog.get_logger()
        if made := await create_missing_topics(settings, self._partitions):
            log.info("Made topics", topics=",".join(made), partitions=self._partitions)
        store = await patiently(
            self.monitor, "store", partial(asyncio.to_thread, open_store, settings)
        )
        log.info("Starting", scoring=settings.triton or "in process", store=store.backend.name)
        intake = self._new_intake()
        with Memory(store) as memory:
            feed = Feed(memory) if is_redis(settings.store) else None
            recording = RecordingWarden(memory, self._warden)
            async with open_publisher(settings) as publisher, connected(intake.consumer, settings):
                stages = Stages(settings, intake, recording, feed, publisher, self.monitor)
                relay = DecisionRelay(settings, memory, feed, publisher, self.monitor)
                await self._consume(intake, stages, relay)

    async def _consume(self, intake: Intake, stages: Stages, relay: DecisionRelay) -> None:
        collect_rarely()
        self._is_consuming = True
        fetching = asyncio.create_task(intake.fetch())
        loops = *stages.loops(), relay.run(), intake.keep_committing(), intake.watch_lag()
        tasks = [fetching, *map(asyncio.create_task, loops)]
        stopped = asyncio.create_task(self._stopping.wait())
        try:
            done, _ = await asyncio.wait([stopped, *tasks], return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
            fetching.cancel()
            self.monitor.troubles["stop"] = "The worker is stopping."
            is_drained = await intake.drain()
            outcome = "Drained" if is_drained else "Stopped; what is unfinished will come again"
            structlog.get_logger().info(outcome)
        finally:
            for task in stopped, *tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
