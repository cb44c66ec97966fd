"""How an event's ids name things on Discord, so that an effect alone says where to act.

| what | `id` | `channel` |
| --- | --- | --- |
| a message | `MESSAGE` | its channel |
| a message in a thread | `THREAD/MESSAGE` | the thread's channel, whose rules apply |
| a thread's title | `title:THREAD:DIGEST` | the same |
| a member's name | `name:USER:DIGEST` | none |
"""

import hashlib
import re
from dataclasses import dataclass

import discord

from chatwarden.discord_ids import APP, WEBHOOK, in_thread

_SNOWFLAKE = "([0-9]{1,19})"


@dataclass(frozen=True)
class MessageAddress:
    channel: int
    message: int


@dataclass(frozen=True)
class TitleAddress:
    thread: int
    digest: str


@dataclass(frozen=True)
class NameAddress:
    user: int
    digest: str


Address = MessageAddress | TitleAddress | NameAddress


def digest_of(*parts: object) -> str:
    """Short enough for a nonce."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def snowflake(identifier: str | None) -> int | None:
    return int(identifier) if identifier and re.fullmatch(_SNOWFLAKE, identifier) else None


def message_ids(message: discord.Message) -> tuple[str, str]:
    """Return the event's id and channel."""
    if isinstance(message.channel, discord.Thread):
        return in_thread(message.channel.id, message.id), str(message.channel.parent_id)
    return str(message.id), str(message.channel.id)


def title_id(thread: discord.Thread) -> str:
    return f"title:{thread.id}:{digest_of(thread.name)}"


def name_id(member: discord.Member) -> str:
    return f"name:{member.id}:{digest_of(member.display_name)}"


def author_of(message: discord.Message) -> str:
    # An app's answer to a command also comes through a webhook.
    if message.webhook_id and not message.interaction_metadata:
        return WEBHOOK + message.author.name
    return account_of(message.author)


def account_of(user: discord.User | discord.Member) -> str:
    return f"{APP}{user.id}" if user.bot else str(user.id)


def locate(identifier: str | None, channel: str | None) -> Address | None:
    if match := re.fullmatch(f"(title|name):{_SNOWFLAKE}:([0-9a-f]+)", identifier or ""):
        kind = TitleAddress if match[1] == "title" else NameAddress
        return kind(int(match[2]), match[3])
    thread, _, last = (identifier or "").rpartition("/")
    where, message = snowflake(thread or channel), snowflake(last)
    return MessageAddress(where, message) if where and message else None
