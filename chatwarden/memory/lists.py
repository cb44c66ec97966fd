"""The store's lists, by which documents are found. Their names are part of the stored format."""

from ..store.store import Store


def communities(store: Store) -> str:
    return store.list_name("communities")


def cases(store: Store, community: str, view: str) -> str:
    """`view` is all, urgent, waiting or decided."""
    return store.list_name("cases", community, view)


def queue(store: Store, community: str | None, place: str) -> str:
    """The open cases of one gravity and lane, in one community or in all."""
    return store.list_name("queue", community, place)


def tallies(store: Store, community: str) -> str:
    return store.list_name("tallies", community)


def raid_members(store: Store, raid: str) -> str:
    return store.list_name("raid", raid)


def naming(store: Store, community: str, person: str) -> str:
    """The cases and announcements that name a player or a moderator."""
    return store.list_name("person", community, person)


def belongings(store: Store, community: str) -> str:
    """A community's records, announcements and earlier settings."""
    return store.list_name("belongings", community)
