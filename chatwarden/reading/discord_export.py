"""What DiscordChatExporter writes, as the events that the bot would have made of it."""

import re
from collections.abc import Collection, Iterator
from pathlib import PurePath
from typing import Any

import msgspec

from ..discord_ids import APP, SOURCE, WEBHOOK, in_thread
from .lines import BadRecord, Record

_COLUMNS = frozenset({"authorid", "author", "date", "content", "attachments", "reactions"})
# "Server - Category - channel [id].csv". A range of dates or a part's number may follow the id.
_FILE_NAME = re.compile(r"(?:(.+?) - )?.*\[(\d{15,20})\]")
# Apps still have a number after their name, and webhooks never had one.
_NO_DISCRIMINATOR = "0000"


def fields_of_table(columns: Collection[str], file_name: str) -> dict[str, str]:
    """What all rows share, if the table is an export. Only its name tells where it was written."""
    if not _COLUMNS.issubset(columns):
        return {}
    if not (named := _FILE_NAME.match(PurePath(file_name).name)):
        return {"source": SOURCE}
    return {"source": SOURCE, "community": named[1], "channel": named[2]}


class _Part(msgspec.Struct, frozen=True, rename="camel"):
    pass


class _Author(_Part, frozen=True):
    id: str | int
    name: str | None = None
    discriminator: str | None = None
    is_bot: bool = False

    def account(self) -> str:
        if not self.is_bot:
            return str(self.id)
        # A bridge posts for many players through one webhook.
        is_webhook = self.discriminator == _NO_DISCRIMINATOR
        return f"{WEBHOOK}{self.name}" if is_webhook else f"{APP}{self.id}"


class _Label(_Part, frozen=True):
    """An embed's author, field or footer."""

    name: str | None = None
    value: str | None = None
    text: str | None = None


class _Embed(_Part, frozen=True):
    url: str | None = None
    title: str | None = None
    description: str | None = None
    author: _Label = _Label()
    fields: tuple[_Label, ...] = ()
    footer: _Label = _Label()


class _Written(_Part, frozen=True, kw_only=True):
    content: str
    embeds: tuple[_Embed, ...] = ()

    def texts(self) -> Iterator[str | None]:
        yield self.content
        for embed in self.embeds:
            # A link's preview is the site's text, not the player's.
            if not (embed.url and "://" in self.content):
                yield from (embed.author.name, embed.title, embed.description)
                yield from (text for field in embed.fields for text in (field.name, field.value))
                yield embed.footer.text


class _Message(_Written, frozen=True, kw_only=True):
    id: str | int
    author: _Author
    timestamp: str
    timestamp_edited: str | None = None
    forwarded_message: _Written | None = None


class _Server(_Part, frozen=True):
    id: str | int


class _Channel(_Part, frozen=True):
    id: str | int
    type: str = ""
    # For a thread, the channel that it belongs to.
    category_id: str | int | None = None


class Place(_Part, frozen=True):
    guild: _Server
    channel: _Channel

    def read(self, record: Record) -> Record | BadRecord:
        try:
            message = msgspec.convert(record.fields, _Message, strict=False)
        except msgspec.ValidationError as error:
            return BadRecord(record.line, f"{str(error).replace('$.', '')}. Correct that field.")
        sources = filter(None, (message, message.forwarded_message))
        texts = (text for source in sources for text in source.texts() if text and text.strip())
        parent = self.channel.category_id if self.channel.type.endswith("Thread") else None
        fields = {
            "text": "\n".join(texts),
            "id": in_thread(self.channel.id, message.id) if parent else message.id,
            "community": self.guild.id,
            "channel": parent or self.channel.id,
            "author": message.author.account(),
            "sent_at": message.timestamp,
            "revision": 1 if message.timestamp_edited else 0,
            "source": SOURCE,
        }
        return Record(record.line, fields)


def place_of(about: dict[str, Any]) -> Place | None:
    """`about` holds what stands before a JSON export's messages."""
    try:
        return msgspec.convert(about, Place)
    except msgspec.ValidationError:
        return None
