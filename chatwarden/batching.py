"""Batches large enough to be fast, and small enough to bound memory."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Queue
from threading import Thread
from typing import Self, TypeVar

Item = TypeVar("Item")

_MOST_ITEMS = 4096
_MOST_CHARACTERS = 200_000


def in_batches(
    items: Iterable[Item], size_of: Callable[[Item], int], stalled: Callable[[], bool] | None = None
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += size_of(item)
        if len(batch) >= _MOST_ITEMS or characters >= _MOST_CHARACTERS or (stalled and stalled()):
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def in_live_batches(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """As `in_batches`, but never holds an item back while a slow source thinks."""
    arrived: Queue[tuple[Item] | BaseException | None] = Queue(_MOST_ITEMS // 2)

    def fill() -> None:
        try:
            for item in items:
                arrived.put((item,))
        except BaseException as error:
            arrived.put(error)
        else:
            arrived.put(None)

    def drain() -> Iterator[Item]:
        while (entry := arrived.get()) is not None:
            if isinstance(entry, BaseException):
                raise entry
            yield entry[0]

    Thread(target=fill, daemon=True).start()
    return in_batches(drain(), size_of, arrived.empty)


class OneBehind:
    """Runs jobs in order on a thread. A job's error is raised before the next starts."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._last: Future[None] | None = None

    def run(self, job: Callable[[], None]) -> None:
        self._wait()
        self._last = self._thread.submit(job)

    def _wait(self) -> None:
        last, self._last = self._last, None
        if last:
            last.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._thread:
            self._wait()
