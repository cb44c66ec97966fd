"""A load generator that is cheap enough to share the server's cores."""

import asyncio
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
import uvloop

_LENGTH = re.compile(rb"content-length: (\d+)")


class Result(NamedTuple):
    answered: int
    a_second: float
    p50_ms: float
    p99_ms: float


def post(path: str, key: str, body: object) -> bytes:
    content = msgspec.json.encode(body)
    head = (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Authorization: Bearer {key}\r\nX-Goog-Api-Key: {key}\r\n"
        f"Content-Length: {len(content)}\r\n\r\n"
    )
    return head.encode() + content


def send(port: int, requests: Sequence[bytes], connections: int, rate: float = 0) -> Result:
    """With no `rate`, each connection sends again as soon as it has its reply.

    With one, latency counts from when a request was due, so a stall cannot hide by delaying it.
    """
    return uvloop.run(_send(port, requests, connections, rate))


async def _send(port: int, requests: Sequence[bytes], connections: int, rate: float) -> Result:
    streams = [await asyncio.open_connection("127.0.0.1", port) for _ in range(connections)]
    left, waits = enumerate(requests), []
    started = time.perf_counter()

    async def keep_sending(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        for number, request in left:
            due = started + number / rate if rate else time.perf_counter()
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(early)
            due = min(due, time.perf_counter())
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(_LENGTH.findall(head)[0]))
            assert head.startswith(b"HTTP/1.1 200"), body
            waits.append(1000 * (time.perf_counter() - due))
        writer.close()

    await asyncio.gather(*(keep_sending(*stream) for stream in streams))
    elapsed = time.perf_counter() - started
    p50, p99 = np.quantile(waits, [0.5, 0.99])
    return Result(len(waits), len(waits) / elapsed, float(p50), float(p99))
