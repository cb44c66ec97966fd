"""How events become verdicts: the interface, and the way that needs no other process."""

from datetime import timedelta
from itertools import islice, takewhile
from typing import Protocol

import discord

from chatwarden.discord_ids import SOURCE
from chatwarden.events import Event
from chatwarden.memory import RecordingWarden
from chatwarden.verdicts import Verdict

from .delivery import Delivery, receipt_for
from .storing import patiently

_OLDEST_RECOVERED = timedelta(hours=1)
_MOST_CASES_SEARCHED = 10_000


class Route(Protocol):
    description: str

    async def open(self) -> None: ...

    async def send(self, events: list[Event], delivery: Delivery) -> None: ...

    async def receive(self, client: discord.Client, delivery: Delivery) -> None:
        """Deliver the verdicts that `send` does not."""

    async def close(self) -> None: ...


class InProcess:
    description = "in the bot's own process"

    def __init__(self, warden: RecordingWarden) -> None:
        self._warden = warden

    async def open(self) -> None:
        # Otherwise the first message and the first name would wait for their models to load.
        await patiently(self._warden.warden.check_events, [Event("hi"), Event("hi", kind="name")])

    async def send(self, events: list[Event], delivery: Delivery) -> None:
        for verdict in await patiently(self._warden.check_events, events):
            if verdict.needs_action:
                await delivery.start(verdict)

    async def receive(self, client: discord.Client, delivery: Delivery) -> None:
        """Deliver what the last run recorded and did not live to deliver."""
        for server in client.guilds:
            for verdict in await patiently(self._undelivered, str(server.id)):
                await delivery.start(verdict)

    async def close(self) -> None:
        pass

    def _undelivered(self, server: str) -> list[Verdict]:
        since = discord.utils.utcnow() - _OLDEST_RECOVERED
        newest = islice(self._warden.memory.cases.find(server), _MOST_CASES_SEARCHED)
        return [
            evidence.verdict
            for case in reversed(list(takewhile(lambda case: case.created_at > since, newest)))
            if case.source == SOURCE and case.topic != "raid"
            for evidence in case.evidence
            # `scan --record` makes new cases of an export's old messages.
            if evidence.sent_at > since
            if not evidence.reported and receipt_for(evidence.verdict) not in case.notes
        ]
