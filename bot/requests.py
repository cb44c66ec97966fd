"""What discord.py leaves to its user: rate limits under load, and outlasting an outage."""

import asyncio
from collections.abc import Awaitable, Callable
from types import SimpleNamespace
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import aiohttp
import discord
import tenacity
from aiolimiter import AsyncLimiter
from discord.http import HTTPClient, Route

from .errors import NeedsFixError

Result = TypeVar("Result")

_PATIENCE_SECONDS = 15 * 60


def pacing() -> aiohttp.TraceConfig:
    """Hold requests to 40 in any second, of the 50 allowed. Deletions alone may use them all."""
    everything, all_but_deletions = AsyncLimiter(5, 1 / 7), AsyncLimiter(5, 1 / 4)

    async def wait_for_turn(
        _: aiohttp.ClientSession, __: SimpleNamespace, request: aiohttp.TraceRequestStartParams
    ) -> None:
        # Answers to interactions do not count, and must go within three seconds.
        if {"interactions", "webhooks"} & set(request.url.parts):
            return
        if request.method != "DELETE" and request.url.name != "bulk-delete":
            await all_but_deletions.acquire()
        await everything.acquire()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(wait_for_turn)
    return trace


def take_turns(http: HTTPClient) -> None:
    """Send one request at a time to each rate limit's bucket.

    Otherwise discord.py counts what is left by answers that other requests have yet to follow,
    and lets too many through.
    """
    send = http.request
    turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def request(route: Route, **options: Any) -> Any:
        async with turns.setdefault((route.key, route.major_parameters), asyncio.Lock()):
            return await send(route, **options)

    http.request = request  # type: ignore[method-assign]


def is_passing(error: BaseException) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status == 429 or error.status >= 500
    return isinstance(error, aiohttp.ClientError | OSError)


async def persist(request: Callable[[], Awaitable[Result]]) -> Result:
    """Repeat a request through an outage. It must be safe to repeat: a post needs a nonce."""
    attempts = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception(is_passing),
        wait=tenacity.wait_random_exponential(multiplier=0.5, max=60),
        stop=tenacity.stop_after_delay(_PATIENCE_SECONDS),
    )
    try:
        async for attempt in attempts:
            with attempt:
                result = await request()
    except tenacity.RetryError:
        raise NeedsFixError(
            "Discord failed for 15 minutes, so I gave up on some actions. Look over recent chat."
        ) from None
    return result
