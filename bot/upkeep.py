"""What is done every few minutes, whatever happens in chat."""

import asyncio
import time

import discord

from chatwarden.memory import Memory

from .card_posts import CardPosts
from .lanes import wait_for_event
from .logs import log_failure
from .servers import reconcile
from .storing import patiently
from .timings import Timings


class Upkeep:
    def __init__(
        self, client: discord.Client, memory: Memory, cards: CardPosts, timings: Timings
    ) -> None:
        self._client, self._memory, self._cards, self._timings = client, memory, cards, timings
        self._due = asyncio.Event()

    def sweep_now(self) -> None:
        self._due.set()

    async def run(self, bot: int) -> None:
        while True:
            self._due.clear()
            # A server that is down is still listed, so an outage erases nothing.
            present = {str(server.id) for server in self._client.guilds}
            grace = self._timings.grace_after_removal
            await patiently(reconcile, self._memory, bot, present, time.time(), grace)
            try:
                await self._cards.post_missing()
            except Exception as error:
                log_failure("post the missing cards", error)
            await wait_for_event(self._due, self._timings.between_sweeps)
