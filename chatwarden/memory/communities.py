"""Each community's settings, which lie over the process's own policy."""

import copy
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

import msgspec

from ..clock import to_datetime
from ..errors import SettingsError
from ..policy.loading import build_policy
from ..store.backend import FOREVER
from ..store.store import Shelf, Store, Transaction
from . import lists


class Community(msgspec.Struct):
    id: str
    # 0 until something is changed.
    version: int = 0
    changed_at: datetime | None = None
    # The keys of a policy file.
    policy: dict[str, Any] = {}
    shadow: bool = False
    # Until someone chooses between shadow mode and enforcing, a door may choose.
    mode_chosen: bool = False
    # Where a door tells the moderators, such as a Discord channel's id.
    moderators: str | None = None
    # What a door keeps for itself.
    notes: dict[str, str] = {}

    def choose_mode(self, *, shadow: bool) -> None:
        self.shadow, self.mode_chosen = shadow, True

    def section(self, channel: str | None = None, profile: str | None = None) -> dict[str, Any]:
        """Return a part of `policy` to change: a channel's, a profile's, or the top level."""
        kind, name = ("channels", channel) if channel else ("profiles", profile)
        if not name:
            return self.policy
        section: dict[str, Any] = self.policy.setdefault(kind, {}).setdefault(name, {})
        return section

    def drop_empty_sections(self) -> None:
        for kind in "channels", "profiles":
            if kept := {name: rules for name, rules in self.policy.pop(kind, {}).items() if rules}:
                self.policy[kind] = kept


SETTINGS = Shelf("settings", Community)
NAMES = Shelf("community", str)


class Communities:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, community: str, version: int | None = None) -> Community:
        if version is None:
            return self.get_many([community])[community]
        for found in self._store.read(SETTINGS, [self._store.key(SETTINGS, community, version)]):
            return found
        raise SettingsError(f"The community has no version {version}. Leave the version out.")

    def get_many(self, communities: Iterable[str]) -> dict[str, Community]:
        settings = {name: Community(name) for name in communities}
        stored = self._store.read(SETTINGS, (self._store.key(SETTINGS, name) for name in settings))
        return settings | {each.id: each for each in stored}

    def ids(self) -> list[str]:
        """The communities on which anything is held."""
        pages = self._store.keys_on(lists.communities(self._store))
        return sorted({name for page in pages for name in self._store.read(NAMES, page)})

    def change(self, community: str, edit: Callable[[Community], object]) -> Community:
        """Let `edit` change the settings in place. It runs again if another change came first."""
        store, key = self._store, self._store.key(SETTINGS, community)

        def work(transaction: Transaction) -> Community:
            before = transaction.get(SETTINGS, key) or Community(community)
            edit(settings := copy.deepcopy(before))
            settings.drop_empty_sections()
            if settings == before:
                return before
            build_policy(settings.policy, community)
            settings.version, settings.changed_at = before.version + 1, to_datetime(transaction.now)
            versioned = store.key(SETTINGS, community, settings.version)
            for place in key, versioned:
                transaction.put(place, settings, FOREVER)
            transaction.add_to(lists.belongings(store, community), versioned, FOREVER)
            register(transaction, community, FOREVER)
            return settings

        return store.run(work)


def register(transaction: Transaction, community: str, lifetime: float) -> None:
    """Keep a community findable for as long as something of it may be held."""
    store = transaction.store
    # A key for each lifetime, so that a short one never cuts a long one short.
    key = store.key(NAMES, community, int(lifetime).bit_length())
    longest = min(FOREVER, 2.0 ** int(lifetime).bit_length())
    transaction.put(key, community, longest, checked=False)
    transaction.add_to(lists.communities(store), key, longest)


def set_term(section: dict[str, Any], term: str, key: str | None) -> None:
    """Make `key` (allowed_terms or blocked_terms) the section's only list that holds the term."""
    for name in "allowed_terms", "blocked_terms":
        others = [each for each in section.pop(name, []) if each.casefold() != term.casefold()]
        if kept := sorted([*others, term] if name == key else others):
            section[name] = kept
