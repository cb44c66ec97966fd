"""What people decided, in order, until each reader has delivered it."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

import msgspec

from ..clock import to_datetime
from ..store.backend import FOREVER
from ..store.store import Shelf, Store, Transaction
from ..verdicts import Effect
from . import lists
from .case import Case

Outcome = Literal["upheld", "overturned", "reopened", "appealed", "reported", "pardoned"]

_LEASE_SECONDS = 30
_SEARCHED_AT_ONCE = 1000


class Announcement(msgspec.Struct, frozen=True):
    """`case`, `kind`, `channel`, `message` and `source` are those of its case, if it has one."""

    sequence: int
    at: datetime
    outcome: Outcome
    by: str | None
    community: str
    author: str | None
    effects: tuple[Effect, ...]
    case: str | None = None
    kind: str | None = None
    channel: str | None = None
    message: str | None = None
    source: str | None = None

    @property
    def people(self) -> set[str]:
        named = (self.author, self.by, *(effect.author for effect in self.effects))
        return {person for person in named if person is not None}


class Cursor(msgspec.Struct, frozen=True):
    delivered: int = 0
    holder: str = ""
    held_until: float = 0


ANNOUNCEMENTS = Shelf("announcement", Announcement)
_COUNTER = Shelf("announced", int)
_CURSORS = Shelf("cursor", Cursor)


def announce(
    transaction: Transaction,
    community: str,
    author: str | None,
    outcome: Outcome,
    by: str | None,
    *,
    effects: Sequence[Effect] = (),
    case: Case | None = None,
) -> None:
    store, counter = transaction.store, transaction.store.key(_COUNTER)
    sequence = (transaction.get(_COUNTER, counter) or 0) + 1
    transaction.put(counter, sequence, FOREVER)
    about = (case.id, case.kind, case.channel, case.message, case.source) if case else ()
    at = to_datetime(transaction.now)
    announcement = Announcement(
        sequence, at, outcome, by, community, author, tuple(effects), *about
    )
    transaction.put(key := store.key(ANNOUNCEMENTS, sequence), announcement, store.retention)
    transaction.add_to(lists.belongings(store, community), key, store.retention)
    for person in announcement.people:
        transaction.add_to(lists.naming(store, community, person), key, store.retention)


class Outbox:
    """Every reader gets every announcement, at least once and in order."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._holder = secrets.token_hex(8)

    def after(self, sequence: int, most: int = 100) -> list[Announcement]:
        """Read on from a place that the caller keeps itself."""
        return _after(Transaction(self._store), sequence, most)

    def take(self, reader: str, most: int = 100) -> list[Announcement]:
        """Return what `reader` has not acknowledged.

        Processes may share a name. One gets the announcements, and another takes over if it
        acknowledges none for 30 seconds.
        """
        key = self._store.key(_CURSORS, reader)

        def work(transaction: Transaction) -> list[Announcement]:
            transaction.load([key, self._store.key(_COUNTER)])
            cursor = transaction.get(_CURSORS, key) or Cursor()
            if cursor.holder != self._holder and cursor.held_until > transaction.now:
                return []
            if owed := _after(transaction, cursor.delivered, most):
                held_until = transaction.now + _LEASE_SECONDS
                transaction.put(
                    key, Cursor(owed[0].sequence - 1, self._holder, held_until), FOREVER
                )
            return owed

        return self._store.run(work)

    def acknowledge(self, reader: str, announcement: Announcement) -> None:
        """Mark this announcement, and all before it, as delivered."""
        key, counter = self._store.key(_CURSORS, reader), self._store.key(_COUNTER)

        def work(transaction: Transaction) -> None:
            transaction.load([key, counter])
            if announcement.sequence > (transaction.get(_CURSORS, key) or Cursor()).delivered:
                has_more = announcement.sequence < (transaction.get(_COUNTER, counter) or 0)
                held_until = transaction.now + _LEASE_SECONDS if has_more else 0
                transaction.put(
                    key, Cursor(announcement.sequence, self._holder, held_until), FOREVER
                )

        self._store.run(work)


def _after(transaction: Transaction, sequence: int, most: int) -> list[Announcement]:
    store = transaction.store
    last = transaction.get(_COUNTER, store.key(_COUNTER)) or 0
    found: list[Announcement] = []
    # Expiry and erasure leave gaps.
    size = most
    while sequence < last and not found:
        numbers = range(sequence + 1, min(last, sequence + size) + 1)
        found = transaction.get_all(ANNOUNCEMENTS, (store.key(ANNOUNCEMENTS, n) for n in numbers))
        sequence, size = numbers[-1], _SEARCHED_AT_ONCE
    return found[:most]
