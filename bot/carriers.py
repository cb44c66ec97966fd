"""All the text that a message shows, wherever in it that is."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

import discord

from chatwarden.events import LONGEST_TEXT

# Cameras and apps number their files, and the model would read IMG_1488 as a hate code.
_SERIAL_NUMBER = re.compile(r"[a-z]{0,3}\d{2,}[a-z]?|(?=.*\d)[0-9a-f]{4,}|(?=.*\d)\w{15,}", re.I)


def text_of(message: discord.Message) -> str:
    """One text, a line for each part, so that a message gets one verdict and one notice."""
    sources: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    parts = [part for source in sources for part in _written(source)]
    if message.poll:
        parts += [message.poll.question, *(answer.text for answer in message.poll.answers)]
    parts += [part for source in sources for part in _about_files(source.attachments)]
    return "\n".join(part for part in parts if part and part.strip())[: LONGEST_TEXT["chat"]]


def _written(source: discord.Message | discord.MessageSnapshot) -> Iterator[str | None]:
    yield source.content
    for embed in source.embeds:
        if not _is_link_preview(embed, source.content):
            yield from (embed.author.name, embed.title, embed.description)
            for field in embed.fields:
                yield from (field.name, field.value)
            yield embed.footer.text
    yield from _laid_out(source.components)


def _is_link_preview(embed: discord.Embed, content: str) -> bool:
    """A preview is the linked site's text, not the player's. Some sites' previews are `rich`."""
    return embed.type not in ("rich", None) or bool(embed.url and "://" in content)


def _laid_out(components: Iterable[discord.Component]) -> Iterator[str]:
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        elif isinstance(component, discord.Container | discord.SectionComponent):
            yield from _laid_out(component.children)


def _about_files(attachments: Iterable[discord.Attachment]) -> Iterator[str | None]:
    for attachment in attachments:
        # Discord puts the name as it was in the title, when the file's name had to lose letters.
        name = attachment.title or PurePosixPath(attachment.filename).stem
        words = re.split(r"[-_.\s]+", name.removeprefix("SPOILER_"))
        yield " ".join(word for word in words if not _SERIAL_NUMBER.fullmatch(word))
        yield attachment.description
