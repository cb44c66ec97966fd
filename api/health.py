"""Whether the scorer and the store work, found by using them."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import msgspec

from chatwarden.events import DEFAULT_COMMUNITY
from chatwarden.memory import RecordingWarden

from .trouble import TroubleLog

State = Literal["ok", "down"]

_FRESH_SECONDS = 1
_PATIENCE_SECONDS = 3


class Health(msgspec.Struct):
    scorer: State
    store: State


class _Probe:
    """Asking needs no key, so callers share one try, and a try that hangs is not repeated."""

    def __init__(self, attempt: Callable[[], object]) -> None:
        self._attempt = attempt
        # Its own, since a store that hangs ties up the shared ones.
        self._thread = ThreadPoolExecutor(1)
        self._troubles = TroubleLog()
        self._latest: asyncio.Future[State] | None = None
        self._fresh_until = 0.0

    async def state(self) -> State:
        if not self._latest or (self._latest.done() and time.monotonic() > self._fresh_until):
            self._fresh_until = time.monotonic() + _FRESH_SECONDS
            self._latest = asyncio.get_running_loop().run_in_executor(self._thread, self._try)
        done, _ = await asyncio.wait([self._latest], timeout=_PATIENCE_SECONDS)
        return done.pop().result() if done else "down"

    def _try(self) -> State:
        try:
            self._attempt()
        except Exception as error:
            self._troubles.note("/health", error)
            return "down"
        return "ok"


class Probes:
    def __init__(self, recording: RecordingWarden) -> None:
        self._scorer = _Probe(lambda: recording.warden.check("gg wp"))
        self._store = _Probe(lambda: recording.memory.communities.get(DEFAULT_COMMUNITY))

    async def health(self) -> Health:
        return Health(*await asyncio.gather(self._scorer.state(), self._store.state()))
