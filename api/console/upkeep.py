"""Brings an earlier release's cases into the queue and the charts, without holding up a page."""

import time
from threading import Lock, Thread

import structlog

from chatwarden.errors import StoreError
from chatwarden.memory import Memory

_SECONDS_BETWEEN_RUNS = 60
_SECONDS_OF_PATIENCE = 0.3


class Upkeep:
    def __init__(self, memory: Memory) -> None:
        self._overview = memory.overview
        self._lock = Lock()
        self._thread: Thread | None = None
        self._last_run: float | None = None

    def is_behind(self) -> bool:
        """Start a run if one is due. Return whether some cases may still be missing."""
        with self._lock:
            last = self._last_run
            is_due = last is None or time.monotonic() > last + _SECONDS_BETWEEN_RUNS
            if not self._thread or (is_due and not self._thread.is_alive()):
                self._thread = Thread(target=self._run, daemon=True)
                self._thread.start()
                # Later runs only pick up after a process that has yet to be upgraded.
                self._thread.join(_SECONDS_OF_PATIENCE if last is None else 0)
        return self._last_run is None

    def _run(self) -> None:
        try:
            self._overview.catch_up()
        except StoreError as error:
            structlog.get_logger().error(str(error))
        else:
            self._last_run = time.monotonic()
