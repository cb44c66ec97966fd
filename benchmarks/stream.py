"""The whole stream on this machine, beside the engine alone and a plain Detoxify consumer."""

import asyncio
import json
import os
import secrets
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import psutil
import typer
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from chatwarden import Event, Warden
from chatwarden.cli.training import DEFAULT_DATA_DIR
from chatwarden.kafka import open_publisher
from chatwarden.settings import Settings
from chatwarden.training.chat.detoxify import Detoxify
from chatwarden.worker.load import Load, open_load
from chatwarden.worker.replay import at_rate
from chatwarden.worker.report import Report, summarise
from services.kafka import Kafka
from services.redis import Redis
from services.triton import Triton

from .matches import endless_chat
from .measure import COMMAND, cpu_seconds, print_table, seconds

_PEER_EVENTS = 1500
_LATENCY_SECONDS = 15
_ROUNDS = 3


@contextmanager
def _worker(kafka: str, *options: str) -> Iterator[psutil.Process]:
    command = [COMMAND, "worker", "--kafka", kafka, "--metrics-port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


async def _run(load: Load, chat: Iterator[Event], events: int, rate: float | None = None) -> Report:
    """These are no dry runs: strikes and cases are recorded."""
    plan = list(at_rate(islice(chat, events), rate))
    report = summarise(await load.run(plan, 60, lambda _: None), rate)
    assert not report.lost
    return report


async def _peer_rate(settings: Settings, events: list[Event]) -> float:
    peer, kafka = Detoxify(), settings.kafka
    peer.toxicity(["warming up"] * 64)
    async with open_publisher(settings) as publisher:
        await publisher.publish("peer-in", [(None, json.dumps(e.text).encode()) for e in events])
    options = {"group_id": "peer", "auto_offset_reset": "earliest"}
    async with (
        AIOKafkaConsumer("peer-in", bootstrap_servers=kafka, **options) as consumer,
        AIOKafkaProducer(bootstrap_servers=kafka) as producer,
    ):
        started, left = time.perf_counter(), len(events)
        while left:
            for records in (await consumer.getmany(timeout_ms=100, max_records=512)).values():
                texts = [json.loads(record.value) for record in records]
                for score in await asyncio.to_thread(peer.toxicity, texts):
                    await producer.send("peer-out", str(score).encode())
                left -= len(records)
        await producer.flush()
        return len(events) / (time.perf_counter() - started)


async def _peak_megabytes(load: Load, chat: Iterator[Event], events: int, *options: str) -> float:
    """The backlog is all there before the worker starts."""
    running = asyncio.create_task(_run(load, chat, events))
    await asyncio.sleep(events / 20_000)
    peak = 0
    with _worker(*options) as worker:
        while not running.done():
            peak = max(peak, worker.memory_info().rss)
            await asyncio.sleep(0.05)
    await running
    return peak / 1e6


async def _speed(
    load: Load, chat: Iterator[Event], events: int, peer: float, parts: dict[str, psutil.Process]
) -> AsyncIterator[tuple[str, str]]:
    warden = Warden("standard")
    # The broker's compiler and every cache warm up first.
    await _run(load, chat, events)
    engine, stream, spent = [], [], dict.fromkeys(parts, 0.0)
    for _ in range(_ROUNDS):
        sample = list(islice(chat, events))
        engine.append(events / seconds(partial(warden.check_events, sample)))
        before = {part: cpu_seconds(process) for part, process in parts.items()}
        stream.append((await _run(load, iter(sample), events)).throughput)
        for part, process in parts.items():
            spent[part] += cpu_seconds(process) - before[part]
    top, own = median(stream), median(engine)
    yield "a second", f"{top:,.0f}: {top / peer:.0f}× the peer, {top / own:.0%} of {own:,.0f} alone"
    costs = (f"{part} {1e6 * cpu / events / _ROUNDS:.0f}" for part, cpu in spent.items())
    yield "CPU ms for 1,000 messages", ", ".join(costs)
    for rate in round(top / 2), round(top / 4), 100:
        each = await _run(load, chat, rate * _LATENCY_SECONDS, rate)
        waits = f"{each.p50_ms:.0f} / {each.p95_ms:.0f} / {each.p99_ms:.0f} ms"
        yield f"p50 / p95 / p99 at {rate:,} a second", waits


async def _rows(
    chat: Iterator[Event], events: int, kafka: Kafka, redis: Redis, triton: Triton
) -> AsyncIterator[tuple[str, str]]:
    settings = Settings(kafka=kafka.address)
    peer = await _peer_rate(settings, list(islice(chat, _PEER_EVENTS)))
    yield "a plain consumer with `unitary/toxic-bert`, a second", f"{peer:,.0f}"
    servers = {server.name: psutil.Process(server.pid) for server in (kafka, redis, triton)}
    whole = kafka.address, "--store", redis.url, "--triton", triton.address
    alone = kafka.address, "--store", str(kafka.folder.with_name("store.db"))
    async with open_load(settings) as load:
        for name, options in ("Triton and Redis", whole), ("in process, SQLite", alone):
            with _worker(*options) as worker:
                parts = {"worker": worker} | servers
                async for measure, result in _speed(load, chat, events, peer, parts):
                    yield f"{name}: {measure}", result
        for backlog in events, 10 * events:
            peak = await _peak_megabytes(load, chat, backlog, *whole)
            yield f"the worker's peak memory, backlog of {backlog:,}", f"{peak:.0f} MB"


async def _shown_as_they_come(rows: AsyncIterator[tuple[str, str]]) -> list[tuple[str, str]]:
    done = []
    async for row in rows:
        typer.echo(": ".join(row), err=True)
        done.append(row)
    return done


def main(data_dir: Path = DEFAULT_DATA_DIR, events: int = 30_000) -> None:
    os.environ["CHATWARDEN_STORE_KEY"] = secrets.token_hex(32)
    chat = endless_chat(data_dir, 100 * events, distinct=True)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stopping:
        servers = Kafka(Path(scratch, "k")), Redis(Path(scratch, "r")), Triton(Path(scratch, "t"))
        for server in servers:
            stopping.callback(server.kill)
            server.start()
        rows = asyncio.run(_shown_as_they_come(_rows(chat, events, *servers)))
    print_table(["measure", "result"], rows)


if __name__ == "__main__":
    typer.run(main)
