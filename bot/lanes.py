"""A queue for each key, whose waiting items are handled together."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")

_CROWD = 2000


class Lanes(Generic[Key, Item]):
    """An item in an idle lane goes at once. Those that come meanwhile make up the next batch.

    Each caller waits for its item, so the lanes hold no more items than there are callers.
    A lane waits for the `gate` before each batch, and `pause` seconds after it.
    """

    def __init__(
        self,
        handle: Callable[[Key, list[Item]], Awaitable[None]],
        *,
        most: int | None = None,
        pause: float = 0,
        gate: AbstractAsyncContextManager[None] | None = None,
    ) -> None:
        self._handle, self._most = handle, most
        self._pause, self._gate = pause, gate or nullcontext()
        self._waiting: dict[Key, list[tuple[Item, asyncio.Future[None]]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._hurry = asyncio.Event()
        self._callers = 0

    @property
    def is_crowded(self) -> bool:
        """What can be left out is left out then, so that it never holds up deletions."""
        return self._callers >= _CROWD

    async def submit(self, key: Key, item: Item) -> None:
        """Return when the item's batch is handled, or raise what handling it raised."""
        if key not in self._waiting:
            self._waiting[key] = []
            self._tasks.add(task := asyncio.create_task(self._run(key)))
            task.add_done_callback(self._tasks.discard)
        handled = asyncio.get_running_loop().create_future()
        self._waiting[key].append((item, handled))
        self._callers += 1
        try:
            await handled
        finally:
            self._callers -= 1

    def hurry(self) -> None:
        """Pause no more."""
        self._hurry.set()

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _run(self, key: Key) -> None:
        while self._waiting[key]:
            async with self._gate:
                batch = self._waiting[key][: self._most]
                del self._waiting[key][: self._most]
            failure = None
            try:
                await self._handle(key, [item for item, _ in batch])
            except Exception as error:
                failure = error
            for handled in (future for _, future in batch if not future.cancelled()):
                if failure:
                    handled.set_exception(failure)
                else:
                    handled.set_result(None)
            if self._pause:
                await wait_for_event(self._hurry, self._pause)
        del self._waiting[key]


async def wait_for_event(event: asyncio.Event, seconds: float) -> None:
    """Sleep, but no longer than until the event is set."""
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
