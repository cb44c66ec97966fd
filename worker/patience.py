"""Waiting out a server that is down."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog
from aiokafka.errors import KafkaError

from chatwarden.kafka import may_pass
from chatwarden.outages import outlast

from .monitoring import Monitor

Result = TypeVar("Result")


def _cause(error: BaseException) -> str:
    if isinstance(error, KafkaError | TimeoutError):
        return f"Kafka does not answer ({type(error).__name__}). Check the brokers."
    return str(error)


async def patiently(monitor: Monitor, stage: str, call: Callable[[], Awaitable[Result]]) -> Result:
    """Try until it works. Each cause is logged once, and shown by the health check meanwhile."""

    def note(error: BaseException, _: int) -> None:
        cause = _cause(error)
        monitor.retries.labels(stage).inc()
        if monitor.troubles.get(stage) != cause:
            structlog.get_logger().warning("Waiting", stage=stage, cause=cause)
        monitor.troubles[stage] = cause

    async def attempt() -> Result:
        with monitor.stage_seconds.labels(stage).time():
            return await call()

    result = await outlast(attempt, may_pass, note, pauses=(0.05, 2))
    if monitor.troubles.pop(stage, None):
        structlog.get_logger().info("Going on", stage=stage)
    return result
