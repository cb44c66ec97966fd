"""Reads the outbox, where every decision arrives, whoever made it and wherever."""

import asyncio
from collections import defaultdict

from chatwarden.memory import Announcement, Memory

from .delivery import Delivery
from .lanes import wait_for_event
from .logs import log_failure
from .storing import patiently


class Decisions:
    def __init__(self, memory: Memory, delivery: Delivery, seconds_between_reads: float) -> None:
        self._outbox, self._delivery = memory.outbox, delivery
        self._seconds_between_reads = seconds_between_reads
        self._news = asyncio.Event()

    def look_now(self) -> None:
        self._news.set()

    async def run(self, reader: str) -> None:
        while True:
            self._news.clear()
            if not (owed := await patiently(self._outbox.take, reader)):
                await wait_for_event(self._news, self._seconds_between_reads)
                continue
            by_player = defaultdict(list)
            for announcement in owed:
                by_player[announcement.community, announcement.author].append(announcement)
            await asyncio.gather(*map(self._deliver_in_order, by_player.values()))
            await patiently(self._outbox.acknowledge, reader, owed[-1])

    async def _deliver_in_order(self, announcements: list[Announcement]) -> None:
        for announcement in announcements:
            try:
                await self._delivery.announce(announcement)
            except Exception as error:
                log_failure("deliver a decision", error)
