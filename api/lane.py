"""Concurrent requests share a batch, and so one hop to a thread and one commit."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from chatwarden.errors import ScorerUnavailableError, StoreUnavailableError
from chatwarden.events import Event
from chatwarden.micro_batching import MicroBatches
from chatwarden.verdicts import Verdict

from . import limits
from .errors import OverloadError

Judge = Callable[[list[Event]], list[Verdict]]


class _Job(NamedTuple):
    events: Sequence[Event]
    characters: int
    deadline: float
    answer: asyncio.Future[list[Verdict]]

    def settle(self, outcome: list[Verdict] | Exception) -> None:
        if self.answer.cancelled():
            return
        if isinstance(outcome, Exception):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)


class Lane:
    """A bounded queue of requests, of which each thread takes all that have gathered."""

    def __init__(self, judge: Judge, threads: int) -> None:
        self._judge = judge
        self._thread_count = threads
        self._threads = ThreadPoolExecutor(threads)
        self._jobs = MicroBatches[_Job](lambda job: job.characters, limits.MOST_WAITING)
        self.waiting = 0
        self._characters = 0

    async def submit(self, events: Sequence[Event], characters: int) -> list[Verdict]:
        if (
            self.waiting + len(events) > limits.MOST_WAITING
            or self._characters + characters > limits.MOST_CHARACTERS_WAITING
        ):
            raise OverloadError("The queue is full.")
        deadline = time.monotonic() + limits.LONGEST_WAIT_SECONDS
        job = _Job(events, characters, deadline, asyncio.get_running_loop().create_future())
        self.waiting += len(events)
        self._characters += characters
        try:
            await self._jobs.put([job])
            return await job.answer
        finally:
            self.waiting -= len(events)
            self._characters -= characters

    async def run(self) -> None:
        with self._threads:
            await asyncio.gather(*(self._keep_taking() for _ in range(self._thread_count)))

    async def _keep_taking(self) -> None:
        while jobs := await self._jobs.take():
            await self._answer(jobs)

    async def _answer(self, jobs: list[_Job]) -> None:
        if not (jobs := _still_in_time(jobs)):
            return
        events = [event for job in jobs for event in job.events]
        judging = asyncio.get_running_loop().run_in_executor(self._threads, self._judge, events)
        try:
            verdicts = iter(await judging)
        except Exception as error:
            is_outage = isinstance(error, ScorerUnavailableError | StoreUnavailableError)
            for job in jobs:
                if is_outage or len(jobs) == 1:
                    job.settle(error)
                else:
                    # One request's fault must not fail those that happened to share its batch.
                    await self._answer([job])
        else:
            for job in jobs:
                job.settle([next(verdicts) for _ in job.events])


def _still_in_time(jobs: list[_Job]) -> list[_Job]:
    """By now the caller has given up, and would not hear of a strike."""
    now = time.monotonic()
    for job in jobs:
        if job.deadline < now:
            cause = f"The request waited for over {limits.LONGEST_WAIT_SECONDS} seconds."
            job.settle(OverloadError(cause, 503))
    return [job for job in jobs if job.deadline >= now]
