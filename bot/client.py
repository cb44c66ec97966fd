"""The discord.py client: it hands each thing that happens to the part that deals with it."""

import asyncio
import sys
from typing import Any

import discord
import structlog

from chatwarden.memory import RecordingWarden

from . import presses
from .answers import Interaction, explain
from .commands import Commands
from .decisions import Decisions
from .delivery import Delivery
from .intake import Intake
from .logs import log_failure
from .requests import pacing, take_turns
from .routes import Route
from .sightings import Sighting, Watcher, read_name, read_title
from .timings import Timings
from .upkeep import Upkeep

_log = structlog.get_logger()

_INTENTS = discord.Intents(guilds=True, guild_messages=True, message_content=True, members=True)
_OVERLOADED = (
    "Messages came faster than I could judge them, and some went unchecked. Look over recent "
    "chat, and tell whoever runs this bot."
)


class Bot(discord.Client):
    def __init__(self, warden: RecordingWarden, route: Route, timings: Timings) -> None:
        super().__init__(
            intents=_INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            # Edits arrive whole, so no message's text has to be kept.
            max_messages=None,
            guild_ready_timeout=timings.last_server,
            http_trace=pacing(),
        )
        take_turns(self.http)
        self.warden, self.memory, self.route = warden, warden.memory, route
        self.intake = Intake(self.memory)
        self.delivery = Delivery(self, self.memory, timings)
        self.decisions = Decisions(self.memory, self.delivery, timings.between_outbox_reads)
        self.upkeep = Upkeep(self, self.memory, self.delivery.cards, timings)
        self.commands = Commands(self)
        self._watcher = Watcher()
        self._overloaded: set[str] = set()

    async def _take(self, sighting: Sighting | None) -> None:
        if sighting is None or not self.intake.is_open or await self.intake.offer(sighting):
            return
        if (server := sighting.event.community) not in self._overloaded:
            self._overloaded.add(server)
            _log.warning("The queue is full, and messages go unchecked", server=server)
            try:
                await self.delivery.desk.tell_once(server, _OVERLOADED)
                await asyncio.sleep(60)
            finally:
                self._overloaded.discard(server)

    async def on_message(self, message: discord.Message) -> None:
        await self._take(self._watcher.message(message))

    async def on_raw_message_edit(self, update: discord.RawMessageUpdateEvent) -> None:
        await self._take(self._watcher.update(update.message))

    async def on_thread_create(self, thread: discord.Thread) -> None:
        await self._take(read_title(thread, is_new=True))

    async def on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        if before.name != after.name:
            await self._take(read_title(after, is_new=False))

    async def on_thread_join(self, thread: discord.Thread) -> None:
        """A thread that comes back from the archive may come with a new title."""
        await self._take(read_title(thread, is_new=False))

    async def on_member_join(self, member: discord.Member) -> None:
        await self._take(read_name(member))

    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        if before.nick != after.nick:
            await self._take(read_name(after))

    async def on_user_update(self, before: discord.User, after: discord.User) -> None:
        if before.display_name != after.display_name:
            members = filter(None, (server.get_member(after.id) for server in self.guilds))
            await asyncio.gather(*(self._take(read_name(m)) for m in members if not m.nick))

    async def on_interaction(self, interaction: Interaction) -> None:
        try:
            await presses.handle(interaction)
        except Exception as error:
            await explain(interaction, error)

    async def on_ready(self) -> None:
        _log.info("Connected", servers=len(self.guilds), judging=self.route.description)
        self.upkeep.sweep_now()

    async def on_guild_join(self, server: discord.Guild) -> None:
        _log.info("Joined a server. Run /chatwarden setup there", server=server.id)
        self.upkeep.sweep_now()

    async def on_guild_remove(self, server: discord.Guild) -> None:
        _log.info("Removed from a server", server=server.id)
        self.upkeep.sweep_now()

    async def on_error(self, event_method: str, /, *_: Any, **__: Any) -> None:
        if error := sys.exception():
            log_failure(f"handle {event_method}", error)
