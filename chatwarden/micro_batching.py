"""Gathers what arrives one by one into batches, for the doors that run on asyncio."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from .batching import in_batches

Item = TypeVar("Item")
Result = TypeVar("Result")


class MicroBatches(Generic[Item]):
    """A bounded queue. A batch is all that has gathered while the taker was busy, up to a size."""

    def __init__(self, size_of: Callable[[Item], int], most: int = 1024) -> None:
        self._size_of = size_of
        self._most = most
        self._items: deque[Item] = deque()
        self._changed = asyncio.Condition()

    @property
    def room(self) -> int:
        return max(0, self._most - len(self._items))

    async def wait_for_room(self) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: self.room)

    async def put(self, items: Iterable[Item]) -> None:
        """Wait for some room, then add them all."""
        async with self._changed:
            await self._changed.wait_for(lambda: self.room)
            self._items.extend(items)
            self._changed.notify_all()

    async def take(self) -> list[Item]:
        async with self._changed:
            await self._changed.wait_for(lambda: self._items)
            batch = next(in_batches(self._items, self._size_of))[: self._most]
            for _ in batch:
                self._items.popleft()
            self._changed.notify_all()
            return batch


class MicroBatcher(Generic[Item, Result]):
    """Lets concurrent callers share calls of `process`, which runs on a thread, in order."""

    def __init__(
        self, process: Callable[[list[Item]], Sequence[Result]], size_of: Callable[[Item], int]
    ) -> None:
        self._process = process
        self._waiting = MicroBatches[tuple[Item, asyncio.Future[Result]]](
            lambda entry: size_of(entry[0])
        )

    async def submit(self, item: Item) -> Result:
        """Return the item's result, or raise its batch's error. `run` must be running."""
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        await self._waiting.put([(item, future)])
        return await future

    async def run(self) -> None:
        while batch := await self._waiting.take():
            items, futures = zip(*batch, strict=True)
            try:
                results = await asyncio.to_thread(self._process, list(items))
            except Exception as error:  # Each caller gets it.
                for future in futures:
                    if not future.done():
                        future.set_exception(error)
            else:
                for future, result in zip(futures, results, strict=True):
                    if not future.done():
                        future.set_result(result)
