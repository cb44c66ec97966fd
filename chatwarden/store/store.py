"""Typed documents and transactions, over either back end."""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

import msgspec

from ..errors import InputError, StoreError, StoreUnavailableError
from .backend import ABSENT, FOREVER, STAMP_SIZE, Backend, Listing, Write
from .vault import Vault

FORMAT = 1
HEADER_KEY = "header"

Document = TypeVar("Document")
Result = TypeVar("Result")

_SECONDS_OF_CONFLICT = 30
# Most readers want only the first few.
_FIRST_PAGE, _LARGEST_PAGE = 64, 1000
_encode = msgspec.json.Encoder().encode


class Header(msgspec.Struct, frozen=True):
    """The one value in plain text, so that any release can tell whether it may go on."""

    format: int
    key_check: str = ""


class Shelf(Generic[Document]):
    """A kind of document. Its name starts its keys, and is part of the format."""

    def __init__(self, name: str, kind: type[Document]) -> None:
        self.name = name
        self.decode = msgspec.json.Decoder(kind).decode

    def holds(self, key: str) -> bool:
        return key.startswith(f"{self.name}:")


class ConflictError(Exception):
    """Another process changed a document between its reading and its writing."""


class Store:
    def __init__(self, backend: Backend, vault: Vault, retention: float) -> None:
        self.backend = backend
        self.vault = vault
        # How long text is kept, in seconds.
        self.retention = retention
        self.header = _encode(Header(FORMAT, vault.hash("key check")))

    def attempt(self, work: Callable[["Transaction"], Result]) -> Result:
        transaction = Transaction(self)
        result = work(transaction)
        transaction.commit()
        return result

    def run(self, work: Callable[["Transaction"], Result]) -> Result:
        """Do the work atomically. It may run several times, so it must change nothing else."""
        started = time.monotonic()
        while (waited := time.monotonic() - started) < _SECONDS_OF_CONFLICT:
            try:
                return self.attempt(work)
            except ConflictError:
                time.sleep(random.uniform(0, min(waited + 0.001, 0.05)))
        raise StoreUnavailableError(
            f"Other processes keep changing the same records in {self.backend.name}. Try again."
        )

    def check_header(self, stored: bytes) -> None:
        if stored == self.header:
            return
        name = self.backend.name
        try:
            found = msgspec.json.decode(stored, type=Header).format
        except msgspec.DecodeError:
            raise StoreError(f"The header of {name} is damaged. Restore a backup.") from None
        if found > FORMAT:
            raise StoreError(
                f"The store {name} has format {found}, and this release reads {FORMAT}. "
                "Upgrade chatwarden."
            )
        raise StoreError(
            f"The store {name} was made with another key. Give every process that key in "
            "CHATWARDEN_STORE_KEY, or put its key file back."
        )

    def key(self, shelf: Shelf[Any], *parts: object) -> str:
        return f"{shelf.name}:{self.vault.hash(shelf.name, *parts)}"

    def list_name(self, *parts: object) -> str:
        return f"list:{self.vault.hash(*parts)}"

    def keys_on(self, name: str, *, newest_first: bool = False) -> Iterator[list[str]]:
        """Yield a list's keys a page at a time. Some of their documents may be gone."""
        start, size = 0, _FIRST_PAGE
        while page := self.backend.listed(name, start, size, newest_first=newest_first):
            yield page
            if len(page) < size:
                return
            start, size = start + size, min(4 * size, _LARGEST_PAGE)

    def read(self, shelf: Shelf[Document], keys: Iterable[str]) -> list[Document]:
        """Return those of the documents that exist."""
        return Transaction(self).get_all(shelf, keys)


class Transaction:
    """It commits only if no document that it writes has changed since it was read."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.now = time.time()
        self._sealed: dict[str, bytes | None] = {}
        self._documents: dict[str, Any] = {}
        self._changed: dict[str, tuple[float, bool]] = {}
        self._listings: dict[tuple[str, str], float | None] = {}

    def load(self, keys: Iterable[str]) -> None:
        """Fetch many documents in one round trip, as they stood at one moment."""
        missing = [key for key in dict.fromkeys(keys) if key not in self._sealed]
        if not missing:
            return
        if HEADER_KEY not in self._sealed:
            # A long-running process must notice that the store was replaced or migrated.
            missing.append(HEADER_KEY)
        self._sealed.update(zip(missing, self.store.backend.read(missing), strict=True))
        if header := self._sealed[HEADER_KEY]:
            self.store.check_header(header)

    def get(self, shelf: Shelf[Document], key: str) -> Document | None:
        if key not in self._documents:
            if key not in self._sealed:
                self.load([key])
            sealed = self._sealed[key]
            self._documents[key] = (
                shelf.decode(self.store.vault.open(key, sealed)) if sealed else None
            )
        document: Document | None = self._documents[key]
        return document

    def get_all(self, shelf: Shelf[Document], keys: Iterable[str]) -> list[Document]:
        self.load(keys := list(keys))
        return [document for key in keys if (document := self.get(shelf, key)) is not None]

    def put(self, key: str, document: object, lifetime: float, *, checked: bool = True) -> None:
        """Unless `checked`, the last writer wins. None deletes."""
        self._documents[key] = document if lifetime > 0 else None
        self._changed[key] = lifetime, checked and key in self._sealed

    def delete(self, key: str) -> None:
        self.put(key, None, 0)

    def add_to(self, name: str, key: str, lifetime: float) -> None:
        # A microsecond more for each keeps one transaction's keys in their order.
        self._listings[name, key] = max(lifetime, 0) + 1e-6 * (len(self._listings) + 1)

    def take_off(self, name: str, key: str) -> None:
        self._listings[name, key] = None

    def commit(self) -> None:
        if not self._changed and not self._listings:
            return
        self.load([HEADER_KEY])
        writes = [self._write(key, *how) for key, how in self._changed.items()]
        if not self._sealed[HEADER_KEY]:
            writes.append(Write(HEADER_KEY, ABSENT, self.store.header, FOREVER))
        listings = [Listing(*place, lifetime) for place, lifetime in self._listings.items()]
        if not self.store.backend.commit(writes, listings):
            raise ConflictError

    def _write(self, key: str, lifetime: float, checked: bool) -> Write:
        expected = (self._sealed[key] or ABSENT)[:STAMP_SIZE] if checked else None
        if (document := self._documents[key]) is None:
            return Write(key, expected, None, 0)
        try:
            return Write(key, expected, self.store.vault.seal(key, _encode(document)), lifetime)
        except UnicodeEncodeError:
            raise InputError("An id, term or note is not valid Unicode. Correct it.") from None
