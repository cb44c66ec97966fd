"""The door to all that is stored."""

import os
from typing import Self

from ..settings import load_settings
from ..store.opening import open_store, temporary_store
from ..store.store import Store
from . import erasure
from .cases import Cases
from .communities import Communities
from .marks import Marks
from .outbox import Outbox
from .overview import Overview
from .players import Players


class Memory:
    """Threads may share one, and processes may share its store. It loads no model."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.communities = Communities(store)
        self.players = Players(store)
        self.cases = Cases(store)
        self.outbox = Outbox(store)
        self.marks = Marks(store)
        self.overview = Overview(store)

    def forget_player(self, player: str, community: str | None = None) -> erasure.Erased:
        """Erase a player, and the accounts linked to them, in one community or in all."""
        communities = self.communities.ids() if community is None else [community]
        return erasure.forget_player(self.store, player, communities)

    def forget_community(self, community: str) -> None:
        """Erase a community's settings, records and cases."""
        erasure.forget_community(self.store, community)

    def close(self) -> None:
        self.store.backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_memory(
    store: str | os.PathLike[str] | None = None, *, key: str | None = None, create: bool = True
) -> Memory:
    """A store or key left out comes from the environment, then from `chatwarden.toml`."""
    return Memory(open_store(load_settings(store=store, store_key=key), create=create))


def temporary_memory() -> Memory:
    """A memory that ends with the process, and leaves the store alone."""
    return Memory(temporary_store())
