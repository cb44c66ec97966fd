"""What a door has already done in a community, remembered for a while."""

from ..store.store import Shelf, Store

_MARKS = Shelf("mark", bool)


class Marks:
    """A mark's name is stored only as a keyed hash."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def has(self, community: str, name: str) -> bool:
        return bool(self._store.read(_MARKS, [self._store.key(_MARKS, community, name)]))

    def put(self, community: str, name: str, seconds: float) -> None:
        key = self._store.key(_MARKS, community, name)
        self._store.run(lambda transaction: transaction.put(key, True, seconds))
