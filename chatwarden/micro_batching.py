"""Gathers what arrives one by one into batches, for the doors that run on asyncio."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from .batching import in_batches

Item = TypeVar("Item")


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
