"""Servers and what is in them, each with the payload that Discord sends for it."""

import itertools
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from .permissions import PLAYER, Permission

TEXT, DM, THREAD, FORUM = 0, 1, 11, 15
_EPOCH = datetime(2015, 1, 1, tzinfo=UTC)
_increments = itertools.count()


def now():
    return datetime.now(UTC)


def snowflake(at=None):
    milliseconds = ((at or now()) - _EPOCH) // timedelta(milliseconds=1)
    return str(milliseconds << 22 | next(_increments) % (1 << 22))


def time_of(identifier):
    return _EPOCH + timedelta(milliseconds=int(identifier) >> 22)


@dataclass(eq=False)
class User:
    name: str
    global_name: str | None = None
    bot: bool = False
    accepts_dms: bool = True
    id: str = field(default_factory=snowflake)

    def payload(self):
        names = {"username": self.name, "global_name": self.global_name, "discriminator": "0"}
        return {"id": self.id, "avatar": None, "bot": self.bot, **names}


@dataclass(eq=False)
class Role:
    name: str
    permissions: Permission
    position: int
    id: str = field(default_factory=snowflake)

    def payload(self):
        rights = {"permissions": str(self.permissions.value), "position": self.position}
        return {"id": self.id, "name": self.name, **rights}


@dataclass(eq=False)
class Member:
    server: "Server" = field(repr=False)
    user: User
    roles: list[Role]
    nick: str | None = None
    timed_out_until: str | None = None

    @property
    def id(self):
        return self.user.id

    def payload(self):
        return {
            "guild_id": self.server.id,
            "user": self.user.payload(),
            "roles": [role.id for role in self.roles],
            "nick": self.nick,
            "communication_disabled_until": self.timed_out_until,
            "joined_at": time_of(self.id).isoformat(),
            "flags": 0,
        }


@dataclass(eq=False)
class Channel:
    server: "Server | None" = field(repr=False)
    name: str
    type: int = TEXT
    # A thread's channel.
    parent: "Channel | None" = None
    # Who opened a thread, or whom a DM is with.
    user: User | None = None
    archived: bool = False
    # By role or member: what is allowed, and what is denied.
    overwrites: dict = field(default_factory=dict)
    messages: dict = field(default_factory=dict, repr=False)
    id: str = field(default_factory=snowflake)

    def payload(self):
        payload = {"id": self.id, "type": self.type}
        if self.type == DM:
            return payload | {"recipients": [self.user.payload()]}
        payload |= {"guild_id": self.server.id, "name": self.name}
        if self.type == THREAD:
            metadata = {
                "archived": self.archived,
                "auto_archive_duration": 1440,
                "archive_timestamp": time_of(self.id).isoformat(),
            }
            payload |= {"parent_id": self.parent.id, "owner_id": self.user.id}
            return payload | {"message_count": 0, "member_count": 1, "thread_metadata": metadata}
        overwrites = [
            {
                "id": holder.id,
                "type": int(isinstance(holder, Member)),
                "allow": str(allowed.value),
                "deny": str(denied.value),
            }
            for holder, (allowed, denied) in self.overwrites.items()
        ]
        return payload | {"position": 0, "permission_overwrites": overwrites}


class Server:
    def __init__(self, name):
        self.id, self.name = snowflake(), name
        self.everyone = Role("@everyone", PLAYER, 0, id=self.id)
        self.roles, self.members, self.channels = [self.everyone], {}, []
        self.owner_id = self.add_member("owner").id
        self.bot = None

    def add_role(self, name, permissions=PLAYER, position=1):
        self.roles.append(Role(name, permissions, position))
        return self.roles[-1]

    def add_member(self, user, *roles, nick=None):
        member = Member(self, User(user) if isinstance(user, str) else user, list(roles), nick)
        self.members[member.id] = member
        return member

    def add_bot(self, user, permissions):
        self.bot = self.add_member(user, self.add_role(user.name, permissions, position=10))

    def add_channel(self, name, **details):
        self.channels.append(Channel(self, name, **details))
        return self.channels[-1]

    def payload(self):
        threads = [each for each in self.channels if each.type == THREAD]
        return {
            "id": self.id,
            "name": self.name,
            "owner_id": self.owner_id,
            "roles": [role.payload() for role in self.roles],
            "channels": [each.payload() for each in self.channels if each not in threads],
            "threads": [each.payload() for each in threads if not each.archived],
            # As on Discord, the other members come only when asked for.
            "members": [self.bot.payload()],
            "member_count": len(self.members),
        }


def message_payload(channel, user, **fields):
    identifier = fields.get("id") or snowflake()
    payload = {
        "id": identifier,
        "type": 0,
        "channel_id": channel.id,
        "author": user.payload(),
        "content": "",
        "timestamp": time_of(identifier).isoformat(),
        "edited_timestamp": None,
        **{name: [] for name in ("embeds", "attachments", "components", "mentions")},
    }
    if channel.server:
        payload["guild_id"] = channel.server.id
        if member := channel.server.members.get(user.id):
            payload["member"] = member.payload()
    return payload | {name: value for name, value in fields.items() if value is not None}
