"""Logs why requests fail, and nothing that they held."""

import time
import traceback

import structlog

from chatwarden.errors import ChatwardenError

_SECONDS_BETWEEN_REPEATS = 60


class TroubleLog:
    """An outage fails thousands of requests a second, so each kind of error is logged rarely."""

    def __init__(self) -> None:
        self._quiet_until: dict[type[Exception], float] = {}

    def note(self, route: str, error: Exception) -> None:
        if (now := time.monotonic()) < self._quiet_until.get(type(error), 0):
            return
        self._quiet_until[type(error)] = now + _SECONDS_BETWEEN_REPEATS
        log = structlog.get_logger().bind(route=route)
        if isinstance(error, ChatwardenError):
            log.warning("Refusing requests", cause=str(error))
        else:
            # The message of another library's error may quote the text.
            stack = "".join(traceback.format_tb(error.__traceback__))
            log.error("A request failed", error=type(error).__name__, stack=stack)
