"""Takes what people decided from the outbox to the `decisions` topic and the answers in Redis."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from chatwarden.errors import CaseError
from chatwarden.feed import Feed
from chatwarden.kafka import Publisher, key_of
from chatwarden.memory import Announcement, Memory
from chatwarden.settings import Settings

from .monitoring import Monitor
from .patience import patiently

_SECONDS_BETWEEN_LOOKS = 0.25


@dataclass
class DecisionRelay:
    settings: Settings
    memory: Memory
    feed: Feed | None
    publisher: Publisher
    monitor: Monitor

    async def run(self) -> None:
        while True:
            if not await patiently(self.monitor, "decisions", self._relay):
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _relay(self) -> bool:
        outbox, reader = self.memory.outbox, f"kafka:{self.settings.decision_topic}"
        if not (taken := await asyncio.to_thread(outbox.take, reader)):
            return False
        records = [
            (key_of(each.community, each.author), msgspec.json.encode(each)) for each in taken
        ]
        # First, so that a game which reads the topic finds the answer already there.
        await asyncio.to_thread(self._update_answers, taken)
        await self.publisher.publish(self.settings.decision_topic, records)
        await asyncio.to_thread(outbox.acknowledge, reader, taken[-1])
        self.monitor.decisions.inc(len(taken))
        return True

    def _update_answers(self, announcements: list[Announcement]) -> None:
        if not self.feed:
            return
        cases = []
        for announcement in announcements:
            with suppress(CaseError):
                cases.append(self.memory.cases.get(announcement.case or ""))
        self.feed.publish_decisions(cases)
