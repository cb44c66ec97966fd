"""How routes reach the warden and the memory without blocking the loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import ParamSpec, TypeVar

from chatwarden.events import Event
from chatwarden.memory import RecordingWarden
from chatwarden.verdicts import Verdict

from .lane import Lane

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Service:
    """Whatever touches `memory` or `recording` blocks, so it goes through `call`."""

    def __init__(self, recording: RecordingWarden) -> None:
        self.recording = recording
        self.memory = recording.memory
        self._checking = Lane(recording.warden.check_events)
        self._recording = Lane(recording.check_events)

    async def check(self, events: Sequence[Event]) -> list[Verdict]:
        """Judge each alone under the process's policy, and leave the store alone."""
        return await self._checking.submit(events)

    async def record(self, events: Sequence[Event]) -> list[Verdict]:
        """Judge under each community's settings, with strikes, context and cases."""
        return await self._recording.submit(events)

    async def call(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kw: Arguments.kwargs
    ) -> Result:
        return await asyncio.to_thread(work, *args, **kw)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(lane.run()) for lane in (self._checking, self._recording)]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
