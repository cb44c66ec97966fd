"""What the gateway shows, as events."""

import time
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import discord
from cachetools import LRUCache

from chatwarden.discord_ids import SOURCE
from chatwarden.events import Event, Kind, encodable

from . import addresses
from .carriers import text_of
from .members import STAND_IN_NAME
from .permissions import is_moderator, is_public
from .threads import STAND_IN_TITLE

_MESSAGES_REMEMBERED = 50_000
# An update that carries so old an edit is a pin or the like.
_OLDEST_EDIT = timedelta(days=1)


@dataclass(frozen=True)
class Sighting:
    event: Event
    # The author's, highest first. The first that has rules of its own becomes the profile.
    roles: tuple[str, ...]
    # Written by a moderator, or where players cannot read it.
    among_staff: bool = False
    # For a name or title: who may have written it before, and had it cleared by a moderator.
    earlier_authors: tuple[str | None, ...] = ()


class Watcher:
    def __init__(self) -> None:
        self._seen: LRUCache[int, int] = LRUCache(_MESSAGES_REMEMBERED)

    def message(self, message: discord.Message) -> Sighting | None:
        sighting = read_message(message)
        if sighting is None or self._seen.get(message.id) == hash(sighting.event.text):
            return None
        self._seen[message.id] = hash(sighting.event.text)
        return sighting

    def update(self, message: discord.Message) -> Sighting | None:
        """Link previews and pins arrive as updates too."""
        if message.edited_at and discord.utils.utcnow() - message.edited_at < _OLDEST_EDIT:
            return self.message(message)
        return None


def is_own(message: discord.Message, server: discord.Guild) -> bool:
    return server.me.id in (message.author.id, message.application_id)


def read_message(message: discord.Message) -> Sighting | None:
    server = message.guild
    if not server or message.is_system() or is_own(message, server):
        return None
    if not (text := text_of(message)):
        return None
    identifier, channel = addresses.message_ids(message)
    sent_at = message.edited_at or message.created_at
    # Discord does not number edits, but their times rise.
    age = (sent_at - message.created_at) // timedelta(milliseconds=1)
    sighting = _sighting(
        server,
        message.author,
        text,
        identifier,
        author=addresses.author_of(message),
        channel=channel,
        sent_at=sent_at,
        revision=max(age, 1) if message.edited_at else 0,
    )
    return replace(sighting, among_staff=_is_among_staff(message, server.get_channel(int(channel))))


def _is_among_staff(message: discord.Message, channel: discord.abc.GuildChannel | None) -> bool:
    author = message.author
    if isinstance(author, discord.Member) and is_moderator(author.guild_permissions):
        return True
    return channel is not None and not is_public(channel)


def read_title(thread: discord.Thread, *, is_new: bool) -> Sighting | None:
    """Discord does not say who renamed a thread, so a changed title is held against nobody."""
    if thread.name == STAND_IN_TITLE or (is_new and thread.owner_id == thread.guild.me.id):
        return None
    owner = thread.owner if is_new else None
    sighting = _sighting(
        thread.guild,
        owner,
        thread.name,
        addresses.title_id(thread),
        author=addresses.account_of(owner) if owner else None,
        channel=str(thread.parent_id),
        revision=_new_revision(),
    )
    return replace(sighting, earlier_authors=(str(thread.owner_id), None))


def read_name(member: discord.Member) -> Sighting | None:
    """Staff may call themselves staff, and only staff can add an app."""
    if member.bot or is_moderator(member.guild_permissions) or member.nick == STAND_IN_NAME:
        return None
    sighting = _sighting(
        member.guild,
        member,
        member.display_name,
        addresses.name_id(member),
        author=str(member.id),
        kind="name",
        revision=_new_revision(),
    )
    return replace(sighting, earlier_authors=(str(member.id),))


def _new_revision() -> int:
    """Taking a refused name or title again is a new event in the same case, not a redelivery."""
    return time.time_ns() // 1_000_000


def _sighting(
    server: discord.Guild,
    user: discord.User | discord.Member | None,
    text: str,
    identifier: str,
    *,
    author: str | None,
    kind: Kind = "chat",
    channel: str | None = None,
    sent_at: datetime | None = None,
    revision: int = 0,
) -> Sighting:
    event = Event(
        encodable(text),
        id=identifier,
        kind=kind,
        community=str(server.id),
        channel=channel,
        author=author and encodable(author),
        sent_at=sent_at or discord.utils.utcnow(),
        revision=revision,
        source=SOURCE,
    )
    roles = user.roles if isinstance(user, discord.Member) else []
    return Sighting(event, tuple(str(role.id) for role in reversed(roles)))
