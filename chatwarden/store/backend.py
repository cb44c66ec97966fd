"""What a back end does. It sees only keyed hashes and ciphertext, and holds no moderation logic."""

from collections.abc import Sequence
from typing import Protocol

import msgspec

# A value's first bytes are its nonce, which no other version of it shares.
STAMP_SIZE = 12
ABSENT = b""
# Lifetimes are in seconds.
FOREVER = 1000 * 365 * 24 * 3600.0


class Write(msgspec.Struct, frozen=True, gc=False):
    key: str
    # The stamp that the key must still have, or None to overwrite whatever is there.
    expected: bytes | None
    # None deletes.
    value: bytes | None
    lifetime: float


class Listing(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """Puts a key on a list, or with no lifetime takes it off. A list is in order of expiry."""

    name: str
    key: str
    lifetime: float | None


class Backend(Protocol):
    # For messages, so without any password.
    name: str

    def read(self, keys: Sequence[str]) -> list[bytes | None]:
        """Return the values as they all stood at one moment."""

    def commit(self, writes: Sequence[Write], listings: Sequence[Listing]) -> bool:
        """Make every change durably, or none if a stamp is not the one expected."""

    def listed(self, name: str, start: int, count: int, *, newest_first: bool) -> list[str]: ...

    def count(self, name: str) -> int: ...

    def scrub(self) -> None:
        """Drop what has expired, and the copies of what was deleted."""

    def close(self) -> None: ...
