"""Everything that the bot posts unasked goes through here, so that a repeat posts nothing."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import discord

from .addresses import digest_of
from .requests import persist


async def post(
    channel: discord.abc.Messageable,
    key: object,
    embeds: Sequence[discord.Embed] = (),
    **options: Any,
) -> discord.Message:
    """Discord drops a post whose `key` it has seen in the last few minutes."""
    return await persist(partial(channel.send, embeds=embeds, nonce=digest_of(key), **options))
