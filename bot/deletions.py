"""Deleting messages: one at once, many in bulk."""

from datetime import timedelta
from functools import partial

import discord

from .addresses import MessageAddress
from .lanes import Lanes
from .permissions import TO_HIDE, attempt, require_in

_REASON = "Hidden by chatwarden"
_JOB = "hide messages"
_MOST_IN_BULK = 100
# One message of over 14 days fails a whole bulk request.
_OLDEST_IN_BULK = timedelta(days=13)


class Deletions:
    def __init__(self, client: discord.Client) -> None:
        self._http = client.http
        self.lanes = Lanes(self._delete, most=_MOST_IN_BULK)

    async def delete(self, server: discord.Guild, address: MessageAddress, parent: int) -> None:
        """`parent` stands in for a thread that is archived, and so unknown to the client."""
        channel = server.get_channel_or_thread(address.channel) or server.get_channel(parent)
        if channel:
            require_in(channel, TO_HIDE, _JOB)
            await self.lanes.submit(address.channel, address.message)

    async def _delete(self, channel: int, messages: list[int]) -> None:
        # discord.py's public calls give no audit log reason for a single message.
        oldest = discord.utils.time_snowflake(discord.utils.utcnow() - _OLDEST_IN_BULK)
        distinct = list(dict.fromkeys(messages))
        recent = [message for message in distinct if message > oldest]
        old = [[message] for message in distinct if message <= oldest]
        for group in filter(None, [recent, *old]):
            if len(group) == 1:
                request = partial(self._http.delete_message, channel, group[0], reason=_REASON)
            else:
                request = partial(self._http.delete_messages, channel, [*group], reason=_REASON)
            await attempt(_JOB, request)
