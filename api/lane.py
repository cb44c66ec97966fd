"""Concurrent requests share a batch, and so one hop to a thread and one commit."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from chatwarden.events import Event
from chatwarden.micro_batching import MicroBatches
from chatwarden.verdicts import Verdict

from .errors import OverloadError
from .limits import LONGEST_WAIT_SECONDS, MOST_CHARACTERS_WAITING, MOST_WAITING


class _Job(NamedTuple):
    events: Sequence[Event]
    characters: int
    deadline: float
    answer: asyncio.Future[list[Verdict]]


class Lane:
    """Judges requests in the order of their arrival."""

    def __init__(self, judge: Callable[[list[Event]], list[Verdict]]) -> None:
        self._judge = judge
        self._jobs = MicroBatches[_Job](lambda job: job.characters, MOST_WAITING)
        self.waiting = 0
        self._characters = 0

    async def submit(self, events: Sequence[Event]) -> list[Verdict]:
        if not events:
            return []
        characters = sum(len(event.text) for event in events)
        if (
            self.waiting + len(events) > MOST_WAITING
            or self._characters + characters > MOST_CHARACTERS_WAITING
        ):
            raise OverloadError("The queue is full. Try again in a second.")
        answer = asyncio.get_running_loop().create_future()
        self.waiting += len(events)
        self._characters += characters
        try:
            deadline = time.monotonic() + LONGEST_WAIT_SECONDS
            await self._jobs.put([_Job(events, characters, deadline, answer)])
            verdicts: list[Verdict] = await answer
            return verdicts
        finally:
            self.waiting -= len(events)
            self._characters -= characters

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1) as thread:
            while jobs := await self._jobs.take():
                events = [event for job in jobs for event in job.events]
                try:
                    verdicts = iter(await loop.run_in_executor(thread, self._judge, events))
                except Exception as error:
                    for job in jobs:
                        if not job.answer.done():
                            job.answer.set_exception(error)
                    continue
                for job in jobs:
                    own = [next(verdicts) for _ in job.events]
                    if not job.answer.done():
                        job.answer.set_result(own)
