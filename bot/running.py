"""Starting the bot, and stopping it without losing what is under way."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import discord
import structlog

from chatwarden.errors import MissingExtraError
from chatwarden.garbage import collect_rarely
from chatwarden.memory import RecordingWarden, open_memory
from chatwarden.settings import Settings
from chatwarden.warden import Warden

from .client import Bot
from .connection import explaining_failure, point_at, read_token
from .errors import StartError
from .permissions import invite_link
from .routes import InProcess, Route
from .timings import Timings

_log = structlog.get_logger()


def run(settings: Settings, show: Callable[[str], None]) -> None:
    async def main() -> None:
        stop = asyncio.Event()
        # Windows has no such handlers, and stops at once.
        with suppress(NotImplementedError):
            for each in signal.SIGINT, signal.SIGTERM:
                asyncio.get_running_loop().add_signal_handler(each, stop.set)
        await serve(Bot(warden, _route(settings, warden), timings), token, timings, stop, show)

    token, timings = read_token(), Timings()
    point_at(settings)
    # The bot never joins a call, and needs none of the libraries for that.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with open_memory(settings.store) as memory:
        warden = RecordingWarden(memory, Warden(settings.policy))
        collect_rarely()
        asyncio.run(main())


def _route(settings: Settings, warden: RecordingWarden) -> Route:
    if not settings.kafka:
        return InProcess(warden)
    try:
        from .stream import ThroughStream
    except ModuleNotFoundError as error:
        raise MissingExtraError("worker", error.name) from None
    return ThroughStream(settings, warden.memory)


async def serve(
    bot: Bot, token: str, timings: Timings, stop: asyncio.Event, show: Callable[[str], None]
) -> None:
    """Run until `stop` is set or a part fails."""
    tasks: list[asyncio.Task[object]] = [asyncio.create_task(stop.wait())]
    async with bot:
        try:
            tasks.append(starting := asyncio.create_task(_start(bot, token, show)))
            await _until_one_ends(tasks)
            if not starting.done():
                return
            application, send = starting.result(), partial(bot.route.send, delivery=bot.delivery)
            tasks[1:] = [
                receiving := asyncio.create_task(_receive(bot, application)),
                asyncio.create_task(_connect(bot)),
                asyncio.create_task(bot.intake.run(application, send)),
            ]
            await _until_one_ends(tasks)
            receiving.cancel()
            await _finish(bot, timings.finishing)
        finally:
            for task in tasks:
                task.cancel()
            bot.delivery.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await bot.route.close()


async def _until_one_ends(tasks: list[asyncio.Task[object]]) -> None:
    ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in ended:
        task.result()


async def _start(bot: Bot, token: str, show: Callable[[str], None]) -> int:
    """Return the application's id."""
    await bot.route.open()
    with explaining_failure():
        await bot.login(token)
        await bot.commands.sync()
    assert bot.application_id
    show(f"Invite the bot to a server: {invite_link(bot.application_id)}")
    return bot.application_id


async def _connect(bot: Bot) -> None:
    try:
        with explaining_failure():
            await bot.connect()
    except AttributeError:
        # When its first connection fails, discord.py tries to resume the one that it never had.
        if bot.ws:
            raise
        raise StartError(
            "Discord's gateway did not answer. Check the network, and CHATWARDEN_DISCORD_GATEWAY "
            "if it is set."
        ) from None


async def _receive(bot: Bot, application: int) -> None:
    """Until the bot knows its servers, it would take their verdicts for somebody else's."""
    await bot.wait_until_ready()
    try:
        async with asyncio.TaskGroup() as parts:
            parts.create_task(bot.route.receive(bot, bot.delivery))
            parts.create_task(bot.decisions.run(f"discord:{application}"))
            parts.create_task(bot.upkeep.run(application))
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def _finish(bot: Bot, seconds: float) -> None:
    try:
        async with asyncio.timeout(seconds):
            await bot.intake.finish()
            await bot.delivery.finish()
    except TimeoutError:
        _log.warning("Stopped with actions under way. The next start takes them up")
