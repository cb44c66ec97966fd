"""Whatever fails in mid-stream, no event is lost and no strike is doubled."""

import signal
from collections import Counter
from itertools import count

import redis

from chatwarden.feed import STREAM
from chatwarden.memory import open_memory
from tests.streaming import until

PLAYERS = 200


class Traffic:
    """Every fifth event is an insult. None has an id, so each is known by its position."""

    def __init__(self, stream):
        self.stream = stream
        self.sent = 0
        self._numbers = count()

    def send(self, events):
        self.stream.send(self._event(next(self._numbers)) for _ in range(events))
        self.sent += events

    @staticmethod
    def _event(n):
        text = "gg wp" if n % 5 else f"you useless idiot {n}"
        return {"text": text, "author": f"p{n // 5 % PLAYERS}", "community": f"c{n // 5 % PLAYERS}"}

    def check(self):
        verdicts = self.stream.verdicts(self.sent)
        first = {}
        assert all(first.setdefault(each["id"], each) == each for each in verdicts)
        assert Counter(each["action"] == "allow" for each in first.values())[False] == self.sent / 5
        env = self.stream.env
        with open_memory(env["CHATWARDEN_STORE"], key=env["CHATWARDEN_STORE_KEY"]) as memory:
            records = (memory.players.record(f"c{n}", f"p{n}") for n in range(PLAYERS))
            assert sum(len(record.strikes) for record in records) == self.sent / 5
        return verdicts


def _busy(worker):
    """Wait until the worker is in the middle of what was sent."""
    done = worker.metric("verdicts_total")
    until(lambda: worker.metric("verdicts_total") > done)


def test_crashes_rebalances_and_restarts_in_mid_stream(stream, private_triton, private_redis):
    triton, store = private_triton(), private_redis()
    stream.use(triton=triton.address, store=store.url)
    traffic, small = Traffic(stream), ("--batch-size", 50)

    traffic.send(4000)
    _busy(first := stream.start(*small))
    first.kill()
    assert stream.committed() < traffic.sent
    _busy(worker := stream.start(*small))

    guest = stream.start(*small).ready()
    traffic.send(4000)
    _busy(guest)
    guest.terminate()
    assert guest.wait() == 0

    for server in triton, store:
        traffic.send(3000)
        _busy(worker)
        server.kill()
        traffic.send(500)
        until(lambda: server.name in worker.get("/health"))  # noqa: B023
        assert worker.get("/health").startswith("503")
        assert stream.committed() < traffic.sent
        server.start()

    traffic.check()
    until(lambda: stream.committed() == traffic.sent)
    worker.ready()
    with redis.from_url(store.url) as client:
        assert client.xlen(STREAM) == traffic.sent / 5
    assert "Traceback" not in worker.log.read_text()


def test_sigterm_drains_so_that_nothing_is_repeated(stream):
    traffic = Traffic(stream)
    # Enough that it cannot finish before the signal.
    traffic.send(30_000)
    _busy(worker := stream.start("--batch-size", 200))

    worker.terminate()

    assert worker.wait() == 0
    assert 0 < stream.committed() < traffic.sent
    stream.start()
    assert len(traffic.check()) == traffic.sent


def test_a_long_outage_keeps_the_backlog_in_kafka(stream, private_triton):
    triton = private_triton()
    stream.use(triton=triton.address)
    worker, traffic = stream.start("--batch-size", 100).ready(), Traffic(stream)
    triton.kill()
    traffic.send(2000)

    # Long enough for the consumer to pause, and poll only to stay in its group.
    until(lambda: worker.metric("retries_total") >= 7)

    assert worker.metric("lag{") == traffic.sent
    assert worker.metric("verdicts_total") == stream.committed() == 0
    assert worker.log.read_text().count("Waiting") == 1
    triton.start()
    assert len(traffic.check()) == traffic.sent


def test_it_starts_before_redis_and_outlasts_the_broker(stream_on, private_kafka, private_redis):
    broker, store = private_kafka(), private_redis()
    traffic = Traffic(stream := stream_on(broker.address))
    stream.use(store=store.url)
    store.kill()
    traffic.send(3000)
    worker = stream.start("--batch-size", 50)
    until(lambda: "Redis" in worker.get("/health"))
    store.start()

    _busy(worker)
    broker.kill()
    until(lambda: "Kafka" in worker.get("/health"))
    broker.start()

    traffic.send(500)
    traffic.check()
    worker.ready().send_signal(signal.SIGINT)
    assert worker.wait() == 0
    assert len(worker.log.read_text().splitlines()) < 50
