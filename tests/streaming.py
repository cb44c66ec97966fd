"""A real worker process on topics of its own, and what a game does around it."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest
from aiokafka import AIOKafkaConsumer, TopicPartition

from chatwarden.kafka import create_missing_topics, key_of, open_publisher
from chatwarden.settings import Settings
from services.server import free_ports

TOPICS = ("chat", "name", "verdict", "decision", "dead_letter")


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result


class WorkerProcess(subprocess.Popen):
    def __init__(self, env, folder, options):
        (self.port,) = free_ports(1)
        self.log = folder / f"worker-{self.port}.log"
        command = [sys.executable, "-m", "chatwarden", "worker", "--metrics-port", self.port]
        with self.log.open("w") as log:
            super().__init__([*map(str, [*command, *options])], env=env, stderr=log, cwd=folder)

    def get(self, path):
        assert self.poll() is None, self.log.read_text()
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{self.port}{path}") as response:
                return response.read().decode()
        except urllib.error.HTTPError as error:
            return f"{error.code} {error.read().decode()}"
        except OSError:
            return ""

    def metric(self, name):
        lines = self.get("/metrics").splitlines()
        return sum(
            float(line.split()[-1]) for line in lines if line.startswith(f"chatwarden_{name}")
        )

    def ready(self):
        until(lambda: self.get("/health") == "ok\n")
        return self


class Stream:
    def __init__(self, kafka, folder):
        own = secrets.token_hex(4)
        names = {f"{topic}_topic": f"{topic}-{own}" for topic in TOPICS}
        names |= {"kafka": kafka, "kafka_group": own, "store": str(folder / "store.db")}
        names["store_key"] = "the key of these tests"
        self.settings = Settings(**names)
        self.env = {f"CHATWARDEN_{name.upper()}": value for name, value in names.items()}
        self.workers = []
        self._folder = folder

    def use(self, **settings):
        self.env |= {f"CHATWARDEN_{name.upper()}": str(value) for name, value in settings.items()}

    def start(self, *options):
        self.workers.append(WorkerProcess(os.environ | self.env, self._folder, options))
        return self.workers[-1]

    def send(self, events, topic="chat"):
        """An event is a dictionary, or a record's value as it is."""
        records = [
            (
                key_of(each.get("community", "default"), each.get("author")),
                json.dumps(each).encode(),
            )
            if isinstance(each, dict)
            else (b"raw", each)
            for each in events
        ]

        async def produce():
            await create_missing_topics(self.settings)
            async with open_publisher(self.settings) as publisher:
                await publisher.publish(self._topic(topic), records)

        asyncio.run(produce())

    def read(self, topic, enough):
        """Read from the start until there are `enough`: a number, or a test of all so far."""
        is_enough = enough if callable(enough) else lambda values: len(values) >= enough

        async def consume(consumer):
            consumer.subscribe([self._topic(topic)])
            values = []
            while not is_enough(values):
                for records in (await consumer.getmany(timeout_ms=200)).values():
                    values += [json.loads(record.value) for record in records]
            return values

        return self._consuming(consume, auto_offset_reset="earliest")

    def verdicts(self, count):
        """Return every verdict so far, once `count` events have one."""
        return self.read("verdict", lambda values: len({each["id"] for each in values}) >= count)

    def committed(self):
        async def total(consumer):
            places = [TopicPartition(self._topic("chat"), number) for number in range(6)]
            return sum([await consumer.committed(place) or 0 for place in places])

        return self._consuming(total, group_id=self.settings.kafka_group, enable_auto_commit=False)

    def _topic(self, name):
        return getattr(self.settings, f"{name}_topic")

    def _consuming(self, work, **options):
        async def run():
            async with AIOKafkaConsumer(bootstrap_servers=self.settings.kafka, **options) as each:
                return await asyncio.wait_for(work(each), 120)

        return asyncio.run(run())


@pytest.fixture
def stream_on(tmp_path):
    streams = []

    def make(kafka):
        streams.append(Stream(kafka, tmp_path))
        return streams[-1]

    yield make
    for worker in (worker for each in streams for worker in each.workers):
        worker.kill()
        worker.wait()
        print(worker.log.read_text())


@pytest.fixture
def stream(stream_on, kafka):
    return stream_on(kafka)
