"""A server's data: begun in shadow mode, and erased some days after the bot is removed."""

from collections.abc import Collection
from functools import partial

from chatwarden.memory import Community, Memory

# Notes on a community. Naming the bot keeps it from erasing the servers of another that shares
# the store.
_BOT, _REMOVED_AT = "discord_bot", "discord_removed_at"


def is_server(community: Community) -> bool:
    return _BOT in community.notes


def adopt(memory: Memory, server: str, bot: int) -> Community:
    def edit(community: Community) -> None:
        community.notes[_BOT] = str(bot)
        community.notes.pop(_REMOVED_AT, None)
        if not community.mode_chosen:
            community.choose_mode(shadow=True)

    return memory.communities.change(server, edit)


def reconcile(memory: Memory, bot: int, present: Collection[str], now: float, grace: float) -> None:
    """Bring the store in line with the servers that the bot is in, whatever it missed offline."""
    for server in present:
        adopt(memory, server, bot)
    for community in memory.communities.get_many(memory.communities.ids()).values():
        if community.id in present or community.notes.get(_BOT) != str(bot):
            continue
        if _REMOVED_AT not in community.notes:
            memory.communities.change(community.id, partial(_note_removal, now))
        elif now - float(community.notes[_REMOVED_AT]) >= grace:
            memory.forget_community(community.id)


def _note_removal(now: float, community: Community) -> None:
    community.notes[_REMOVED_AT] = str(now)
