"""`chatwarden serve` under load from the same cores, beside the engine and a plain wrapper."""

import os
import re
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
import typer

from chatwarden import Event, Warden
from chatwarden.api.limits import MOST_IN_A_BATCH
from chatwarden.cli.training import DEFAULT_DATA_DIR
from chatwarden.garbage import collect_rarely
from chatwarden.memory import RecordingWarden, open_memory

from .http_load import Result, post, send
from .matches import endless_chat
from .measure import COMMAND, cpu_seconds, print_table, seconds

_KEY = secrets.token_hex(16)
_STEADY_RATE = 1500
_ROUNDS = 3
_STATELESS_DOORS: dict[str, Callable[[Event], object]] = {
    "/v1/events?stateless=true": lambda event: event,
    "/v1/moderations": lambda event: {"input": event.text},
    "/v1alpha1/comments:analyze": lambda event: {
        "comment": {"text": event.text},
        "requestedAttributes": {"TOXICITY": {}},
    },
}


class _Server(NamedTuple):
    port: int
    process: psutil.Process

    def load(self, requests: list[bytes], connections: int, rate: float = 0) -> tuple[Result, str]:
        before = cpu_seconds(self.process)
        result = send(self.port, requests, connections, rate)
        cost = 1000 * (cpu_seconds(self.process) - before) / result.answered
        waits = f"p50 {result.p50_ms:.0f} ms, p99 {result.p99_ms:.0f} ms"
        return result, f"{result.a_second:,.0f} a second, {waits}, {cost:.2f} CPU ms each"


@contextmanager
def _started(*command: str) -> Iterator[_Server]:
    keys = {"CHATWARDEN_API_KEY": _KEY, "CHATWARDEN_MODERATOR_KEYS": f"a:{secrets.token_hex(16)}"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | keys) as process:
        try:
            assert process.stdout
            (port,) = re.findall(rb"127\.0\.0\.1:(\d+)", process.stdout.readline())
            yield _Server(int(port), psutil.Process(process.pid))
        finally:
            process.terminate()


def _singles(chat: Iterator[Event], count: int, path: str = "/v1/events") -> list[bytes]:
    body_of = _STATELESS_DOORS.get(path, lambda event: event)
    return [post(path, _KEY, body_of(event)) for event in islice(chat, count)]


def _peer(chat: Iterator[Event], count: int) -> tuple[Result, str]:
    """At whichever number of connections suits it best."""
    with _started(sys.executable, "-m", "benchmarks.plain_api") as peer:
        peer.load(_singles(chat, 10), 1)
        runs = [peer.load(_singles(chat, count), connections) for connections in (1, 4, 16)]
    return max(runs, key=lambda run: run[0].a_second)


def _single_rows(
    server: _Server, chat: Iterator[Event], count: int, peer: float
) -> Iterator[tuple[str, str]]:
    _, shown = server.load(_singles(chat, count), 256, _STEADY_RATE)
    yield f"`/v1/events`, recorded, offered at {_STEADY_RATE:,} a second", shown
    runs = [("/v1/events", connections) for connections in (16, 32, 64)]
    for path, connections in runs + [(path, 32) for path in _STATELESS_DOORS]:
        result, shown = server.load(_singles(chat, count, path), connections)
        yield f"`{path}`, {connections} connections", f"{shown}: {result.a_second / peer:.0f}×"


def _batches(events: Sequence[Event], path: str) -> list[bytes]:
    starts = range(0, len(events), MOST_IN_A_BATCH)
    return [post(path, _KEY, {"events": events[at : at + MOST_IN_A_BATCH]}) for at in starts]


def _batch_rows(
    server: _Server, chat: Iterator[Event], count: int, recording: RecordingWarden
) -> Iterator[tuple[str, str]]:
    for path in "/v1/batch?stateless=true", "/v1/batch":
        is_recorded = "?" not in path
        rounds = []
        for _ in range(_ROUNDS):
            # In turns, so that other load on the machine falls on all.
            events = list(islice(chat, count))
            requests = _batches(events, path)
            served = send(server.port, requests, 2).a_second * count / len(requests)
            engines = [recording.warden.check_events, recording.check_events][: 1 + is_recorded]
            rates = (count / seconds(partial(each, events)) for each in engines)
            rounds.append((served, *rates))
        served, *own = map(median, zip(*rounds, strict=True))
        shares = (
            f"{served / rate:.0%} of `{name}`'s {rate:,.0f}"
            for name, rate in zip(("Warden", "RecordingWarden"), own, strict=False)
        )
        yield f"`{path}`, 2 connections", f"{served:,.0f} messages a second: {', '.join(shares)}"


def _rows(chat: Iterator[Event], count: int, scratch: Path) -> Iterator[tuple[str, str]]:
    peer, shown = _peer(chat, max(16, count // 100))
    yield "plain FastAPI with `unitary/toxic-bert`", shown
    command = COMMAND, "serve", "--port", "0", "--store", str(scratch / "served.db")
    with _started(*command) as server, open_memory(scratch / "own.db") as memory:
        # Both processes have met the same words before they are compared.
        warden, warm_up = Warden(), list(islice(chat, count))
        warden.check_events(warm_up)
        send(server.port, _batches(warm_up, "/v1/batch"), 1)
        collect_rarely()
        yield from _batch_rows(server, chat, count, RecordingWarden(memory, warden))
        yield from _single_rows(server, chat, count, peer.a_second)


def main(data_dir: Path = DEFAULT_DATA_DIR, messages: int = 20_000) -> None:
    """Each run sends `messages`, and no text is sent to the server twice."""
    chat, rows = endless_chat(data_dir, 100 * messages, distinct=True), []
    with tempfile.TemporaryDirectory() as scratch:
        for row in _rows(chat, messages, Path(scratch)):
            typer.echo(": ".join(row), err=True)
            rows.append(row)
    print_table(["measure", "result"], rows)


if __name__ == "__main__":
    typer.run(main)
