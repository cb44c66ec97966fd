"""Connecting to Kafka, making the topics, and publishing. It needs aiokafka."""

import asyncio
import random
import re
import ssl
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from functools import lru_cache
from typing import Any

import msgspec
from aiokafka import AIOKafkaProducer, errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.helpers import create_ssl_context
from aiokafka.partitioner import murmur2

from .errors import SettingsError, StreamError
from .events import Event
from .outages import is_outage
from .settings import PARTITIONS, Settings
from .toml_file import suggest

RETENTION_HOURS = 24

_PROTOCOLS = ("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
_MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")
_SERVERS = re.compile(r"(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?")
_HOUR_MS = 3600 * 1000
# Kafka deletes only whole segments, and by default starts a new one once a week.
_TOPIC_SETTINGS = {"retention.ms": str(RETENTION_HOURS * _HOUR_MS), "segment.ms": str(_HOUR_MS)}
_MOST_COPIES = 3
_BATCH_BYTES = 512 * 1024
_SECONDS_TO_CONNECT = 15
_SECONDS_TO_CLOSE = 3
_encode = msgspec.json.Encoder().encode

# A key and a value.
Record = tuple[bytes | None, bytes]


def key_of(community: str, author: str | None) -> bytes | None:
    """One player's records share a partition, and so keep their order."""
    return None if author is None else f"{community}:{author}".encode()


def records_by_topic(settings: Settings, events: Iterable[Event]) -> dict[str, list[Record]]:
    by_topic = defaultdict(list)
    for event in events:
        topic = settings.name_topic if event.kind == "name" else settings.chat_topic
        by_topic[topic].append((key_of(event.community, event.author), _encode(event)))
    return by_topic


def may_pass(error: BaseException) -> bool:
    """Whether a server of the stream is only down or slow, so that waiting may help."""
    if isinstance(error, errors.KafkaError):
        return bool(error.retriable) or isinstance(error, errors.KafkaTimeoutError)
    return is_outage(error) or isinstance(error, TimeoutError)


def connection_options(settings: Settings) -> dict[str, Any]:
    """The keyword arguments of any aiokafka client. A login goes over TLS unless told otherwise."""
    servers = [server.strip() for server in settings.kafka.split(",")]
    if not all(map(_SERVERS.fullmatch, servers)):
        raise SettingsError(
            "CHATWARDEN_KAFKA is missing or is no address. Give the bootstrap servers as "
            "host:port, parted by commas; `make services` starts one to try."
        )
    has_tls_files = settings.kafka_ca_file or settings.kafka_cert_file
    usual = "SASL_SSL" if settings.kafka_username else "SSL" if has_tls_files else "PLAINTEXT"
    protocol = _one_of(_PROTOCOLS, settings.kafka_protocol or usual, "PROTOCOL")
    options: dict[str, Any] = {"bootstrap_servers": servers, "security_protocol": protocol}
    if protocol.startswith("SASL"):
        if not settings.kafka_username or not settings.kafka_password:
            raise SettingsError(
                "SASL needs CHATWARDEN_KAFKA_USERNAME and CHATWARDEN_KAFKA_PASSWORD. Set both."
            )
        options["sasl_mechanism"] = _one_of(_MECHANISMS, settings.kafka_mechanism, "MECHANISM")
        options["sasl_plain_username"] = settings.kafka_username
        options["sasl_plain_password"] = settings.kafka_password
    if protocol.endswith("SSL"):
        options["ssl_context"] = _tls(settings)
    return options | {"client_id": "chatwarden"}


def _one_of(choices: tuple[str, ...], given: str, setting: str) -> str:
    if given.upper() not in choices:
        hint = suggest(given, map(str.lower, choices))
        raise SettingsError(f"CHATWARDEN_KAFKA_{setting} is unknown. {hint}")
    return given.upper()


def _tls(settings: Settings) -> ssl.SSLContext:
    try:
        context: ssl.SSLContext = create_ssl_context(
            cafile=settings.kafka_ca_file or None,
            certfile=settings.kafka_cert_file or None,
            keyfile=settings.kafka_key_file or None,
        )
    except OSError as error:
        raise SettingsError(
            f"A TLS file for Kafka cannot be used: {error.strerror}. Give PEM files in "
            "CHATWARDEN_KAFKA_CA_FILE, _CERT_FILE and _KEY_FILE."
        ) from None
    return context


@asynccontextmanager
async def connected(client: Any, settings: Settings) -> AsyncIterator[Any]:
    """Start any aiokafka client, and stop it in bounded time: with no broker, `stop` hangs."""
    try:
        try:
            await asyncio.wait_for(client.start(), _SECONDS_TO_CONNECT)
        except (errors.KafkaError, TimeoutError) as error:
            raise StreamError(
                f"Kafka at {settings.kafka} cannot be used ({type(error).__name__}). Check that it "
                "runs, and the address, login and TLS settings (CHATWARDEN_KAFKA…)."
            ) from None
        yield client
    finally:
        stop = client.close if isinstance(client, AIOKafkaAdminClient) else client.stop
        with suppress(errors.KafkaError):
            await asyncio.wait([asyncio.create_task(stop())], timeout=_SECONDS_TO_CLOSE)


async def create_missing_topics(settings: Settings, partitions: int = PARTITIONS) -> list[str]:
    """Left to itself, a broker gives a topic one partition and keeps its chat for a week."""
    wanted = [settings.chat_topic, settings.name_topic, settings.verdict_topic]
    wanted += [settings.decision_topic, settings.dead_letter_topic]
    if len(set(wanted)) < len(wanted):
        raise SettingsError("Two of the topic settings name the same topic. Give each its own.")
    async with connected(AIOKafkaAdminClient(**connection_options(settings)), settings) as admin:
        if not (missing := sorted(set(wanted) - set(await admin.list_topics()))):
            return []
        copies = min(_MOST_COPIES, len((await admin.describe_cluster())["brokers"]))
        topics = [NewTopic(name, partitions, copies, None, _TOPIC_SETTINGS) for name in missing]
        for name, code, *_ in (await admin.create_topics(topics)).topic_errors:
            if code not in {0, errors.TopicAlreadyExistsError.errno}:
                raise StreamError(
                    f"Kafka refuses to make the topic {name} ({errors.for_code(code).__name__}). "
                    "Make it yourself, or correct its name or this user's rights."
                )
    return missing


class Publisher:
    """Sends records a batch at a time, which costs a fraction of sending each."""

    def __init__(self, producer: Any) -> None:
        self._producer = producer

    async def partitions(self, topic: str) -> set[int]:
        return set(await self._producer.partitions_for(topic))

    async def publish(self, topic: str, records: Iterable[Record]) -> None:
        """Return once the brokers hold them all. While none is up, it waits."""
        await asyncio.gather(*await self.send(topic, records))

    async def send(self, topic: str, records: Iterable[Record]) -> list[asyncio.Future[Any]]:
        """Return once they are queued, with a future for each batch."""
        count = len(await self.partitions(topic))
        anywhere = random.randrange(count)
        by_partition = defaultdict(list)
        for record in records:
            by_partition[_hash(record[0]) % count if record[0] else anywhere].append(record)
        sent = []
        for partition, own in by_partition.items():
            batch = self._producer.create_batch()
            for key, value in own:
                # An empty batch takes a record of any size.
                while not batch.append(key=key, value=value, timestamp=None):
                    sent.append(await self._producer.send_batch(batch, topic, partition=partition))
                    batch = self._producer.create_batch()
            sent.append(await self._producer.send_batch(batch, topic, partition=partition))
        return sent


@lru_cache(1 << 13)
def _hash(key: bytes) -> int:
    """As Kafka's own producer hashes."""
    return int(murmur2(key)) & 0x7FFFFFFF


@asynccontextmanager
async def open_publisher(settings: Settings) -> AsyncIterator[Publisher]:
    options = connection_options(settings)
    producer = AIOKafkaProducer(**options, enable_idempotence=True, max_batch_size=_BATCH_BYTES)
    async with connected(producer, settings):
        yield Publisher(producer)
