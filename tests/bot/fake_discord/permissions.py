"""Discord's rules on permissions, written apart from discord.py's so that one checks the other."""

from enum import IntFlag

from .refusals import missing_access, missing_permissions


class Permission(IntFlag):
    ADMINISTRATOR = 1 << 3
    MANAGE_GUILD = 1 << 5
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    EMBED_LINKS = 1 << 14
    READ_MESSAGE_HISTORY = 1 << 16
    MANAGE_NICKNAMES = 1 << 27
    MANAGE_THREADS = 1 << 34
    SEND_MESSAGES_IN_THREADS = 1 << 38
    MODERATE_MEMBERS = 1 << 40


NONE, ALL = Permission(0), Permission(sum(Permission))
PLAYER = Permission.VIEW_CHANNEL | Permission.SEND_MESSAGES


def permissions_of(member, channel=None):
    server = member.server
    granted = NONE
    for role in [server.everyone, *member.roles]:
        granted |= role.permissions
    if member.id == server.owner_id or Permission.ADMINISTRATOR in granted:
        return ALL
    if channel is None:
        return granted
    overwrites = (channel.parent or channel).overwrites
    for layer in [server.everyone], member.roles, [member]:
        changes = [overwrites[holder] for holder in layer if holder in overwrites]
        for _, denied in changes:
            granted &= ~denied
        for allowed, _ in changes:
            granted |= allowed
    return granted


def require(member, needed, channel=None):
    granted = permissions_of(member, channel)
    if channel and Permission.VIEW_CHANNEL not in granted:
        raise missing_access()
    if needed not in granted:
        raise missing_permissions()


def require_above(member, target):
    def top(holder):
        return max((role.position for role in holder.roles), default=0)

    if target.id == target.server.owner_id or top(target) >= top(member):
        raise missing_permissions()
