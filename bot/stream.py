"""The route through the workers: events go to Kafka, and verdicts come back from Redis."""

from contextlib import AsyncExitStack
from functools import partial

import discord
from aiokafka.errors import KafkaError

from chatwarden import kafka
from chatwarden.errors import StreamError
from chatwarden.events import Event
from chatwarden.feed import Feed, Pending
from chatwarden.memory import Memory
from chatwarden.settings import Settings

from .delivery import MOST_UNDER_WAY, Delivery
from .lanes import Lanes
from .storing import outlasting, patiently

_CONSUMER = "bot"


class ThroughStream:
    description = "by workers, through Kafka"

    def __init__(self, settings: Settings, memory: Memory) -> None:
        self._settings = settings
        self._feed = Feed(memory)
        self._connections = AsyncExitStack()
        self._acknowledgements = Lanes(self._acknowledge)
        self._under_way: set[bytes] = set()

    async def open(self) -> None:
        await kafka.create_missing_topics(self._settings)
        opening = kafka.open_publisher(self._settings)
        self._publisher = await self._connections.enter_async_context(opening)

    async def send(self, events: list[Event], delivery: Delivery) -> None:
        try:
            for topic, records in kafka.records_by_topic(self._settings, events).items():
                await outlasting(partial(self._publisher.publish, topic, records), kafka.may_pass)
        except KafkaError as error:
            raise StreamError(
                f"Kafka refused the bot's events ({type(error).__name__}). Check its rights to the "
                "chat and name topics."
            ) from None

    async def receive(self, client: discord.Client, delivery: Delivery) -> None:
        group = f"discord:{client.application_id}"
        take = partial(self._feed.take, group, _CONSUMER)
        found = await patiently(take, restart=True, most=MOST_UNDER_WAY)
        while True:
            # The feed offers again what takes long, as a raid's notices do.
            for pending in (each for each in found if each.entry not in self._under_way):
                self._under_way.add(pending.entry)
                then = partial(self._acknowledgements.submit, group, pending)
                await delivery.start(pending.verdict, then)
            found = await patiently(take)

    async def close(self) -> None:
        self._acknowledgements.cancel()
        await self._connections.aclose()

    async def _acknowledge(self, group: str, delivered: list[Pending]) -> None:
        await patiently(self._feed.acknowledge, group, delivered)
        self._under_way.difference_update(each.entry for each in delivered)
