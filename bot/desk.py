"""The moderators' channel of each community."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import discord

from chatwarden.clock import DAY
from chatwarden.memory import Community, Memory

from .addresses import snowflake
from .errors import NeedsFixError
from .lanes import Lanes
from .logs import log_failure
from .permissions import TO_POST_CARDS, explaining_refusal, require_in
from .posting import post
from .servers import is_server
from .storing import patiently

_JOB = "post for moderators"


class Desk:
    def __init__(self, client: discord.Client, memory: Memory) -> None:
        self._client, self._memory = client, memory
        self.lanes = Lanes(self._tell)

    def channel_of(self, community: Community) -> discord.TextChannel | None:
        """A game's community may name any server's channel. A server may name only its own."""
        channel = self._client.get_channel(snowflake(community.moderators) or 0)
        if not isinstance(channel, discord.TextChannel):
            return None
        return None if is_server(community) and str(channel.guild.id) != community.id else channel

    async def post(
        self, community: str, key: object, embeds: Sequence[discord.Embed], **options: object
    ) -> discord.Message | None:
        """Return None if the community has no moderators' channel."""
        settings = await patiently(self._memory.communities.get, community)
        if channel := self.channel_of(settings):
            require_in(channel, TO_POST_CARDS, _JOB)
            with explaining_refusal(_JOB):
                return await post(channel, key, embeds, **options)
        if is_server(settings):
            raise NeedsFixError("A server has no moderators' channel. Run /chatwarden setup there.")
        return None

    @asynccontextmanager
    async def reporting(self, community: str) -> AsyncIterator[None]:
        """Tell moderators of what needs their fix, and go on."""
        try:
            yield
        except NeedsFixError as problem:
            await self.tell_once(community, str(problem))

    async def tell_once(self, community: str, problem: str) -> None:
        await self.lanes.submit((community, problem), None)

    async def _tell(self, key: tuple[str, str], _: list[None]) -> None:
        community, problem = key
        marks = self._memory.marks
        # With a new channel comes a new hearing, since nothing may have reached the old one.
        settings = await patiently(self._memory.communities.get, community)
        mark = f"{settings.moderators}:{problem}"
        if await patiently(marks.has, community, mark):
            return
        embed = discord.Embed(title="This needs your fix", description=problem, colour=0xF0B232)
        try:
            await self.post(community, (community, mark), [embed])
        except NeedsFixError as failure:
            log_failure(f"reach the moderators of {community}", failure)
        await patiently(marks.put, community, mark, DAY)
