"""The back end that needs no set-up."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import msgspec

from ..errors import StoreError, StoreUnavailableError
from .backend import ABSENT, STAMP_SIZE, Listing, Write

_APPLICATION_ID = int.from_bytes(b"chwd")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE documents (key TEXT NOT NULL UNIQUE, expires REAL NOT NULL, value BLOB NOT NULL);
CREATE INDEX documents_by_expiry ON documents (expires);
CREATE TABLE listings (name TEXT NOT NULL, key TEXT NOT NULL, expires REAL NOT NULL);
CREATE UNIQUE INDEX listings_by_key ON listings (key, name);
CREATE INDEX listings_in_order ON listings (name, expires);
CREATE INDEX listings_by_expiry ON listings (expires);
PRAGMA application_id = {_APPLICATION_ID};
COMMIT;
"""
_SECONDS_TO_WAIT_FOR_A_WRITER = 30
_SECONDS_BETWEEN_SWEEPS = 10
_CACHE_KIB = 32 * 1024


class SqliteBackend:
    """With no path, it lives in memory, and spills into a file that nothing else can open."""

    def __init__(self, path: Path | None) -> None:
        self.name = str(path or "the temporary store")
        self._lock = Lock()
        self._swept = 0.0
        with self._guarded():
            self._db = sqlite3.connect(
                path or "",
                timeout=_SECONDS_TO_WAIT_FOR_A_WRITER,
                isolation_level=None,
                check_same_thread=False,
            )
            self._set_up(durable=path is not None)

    def _set_up(self, *, durable: bool) -> None:
        is_new = not self._db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if (
            not is_new
            and self._db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID
        ):
            raise StoreError(f"{self.name} is another program's database. Name another file.")
        self._db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        if durable:
            for pragma in "journal_mode = WAL", "synchronous = FULL", "secure_delete = ON":
                self._db.execute(f"PRAGMA {pragma}")
        if is_new:
            self._db.executescript(_SCHEMA)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.OperationalError as error:
            raise StoreUnavailableError(
                f"The store {self.name} cannot be used: {error}. Check the disk's free space, the "
                "file's permissions, and that no other program holds it."
            ) from None
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f"The store {self.name} cannot be used: {error}. Name another file, or restore "
                "a backup."
            ) from None

    def read(self, keys: Sequence[str]) -> list[bytes | None]:
        with self._guarded():
            found = self._select("documents.value", keys, now := time.time())
            # Text must expire in a process that has nothing more to write, too.
            if 0 < self._swept < now - 6 * _SECONDS_BETWEEN_SWEEPS:
                self._sweep(now)
        return [found.get(key) for key in keys]

    def _select(self, what: str, keys: Sequence[str], now: float) -> dict[str, bytes]:
        query = f"""
            SELECT documents.key, {what} FROM json_each(?) AS wanted
            CROSS JOIN documents ON documents.key = wanted.value WHERE expires > ?"""
        return dict(self._db.execute(query, (msgspec.json.encode(keys).decode(), now)))

    def commit(self, writes: Sequence[Write], listings: Sequence[Listing]) -> bool:
        with self._guarded(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            now = time.time()
            expected = {each.key: each.expected for each in writes if each.expected is not None}
            stamps = self._select(f"substr(documents.value, 1, {STAMP_SIZE})", list(expected), now)
            if any(stamps.get(key, ABSENT) != stamp for key, stamp in expected.items()):
                return False
            self._write(writes, listings, now)
            if now - self._swept > _SECONDS_BETWEEN_SWEEPS:
                self._sweep(now)
        return True

    def _write(self, writes: Sequence[Write], listings: Sequence[Listing], now: float) -> None:
        self._db.executemany(
            """INSERT INTO documents VALUES (?, ?, ?)
            ON CONFLICT (key) DO UPDATE SET expires = excluded.expires, value = excluded.value""",
            [(each.key, now + each.lifetime, each.value) for each in writes if each.value],
        )
        self._db.executemany(
            "DELETE FROM documents WHERE key = ?",
            [(each.key,) for each in writes if not each.value],
        )
        self._db.executemany(
            """INSERT INTO listings VALUES (?, ?, ?)
            ON CONFLICT (key, name) DO UPDATE SET expires = max(expires, excluded.expires)""",
            [(each.name, each.key, now + each.lifetime) for each in listings if each.lifetime],
        )
        self._db.executemany(
            "DELETE FROM listings WHERE name = ? AND key = ?",
            [(each.name, each.key) for each in listings if not each.lifetime],
        )

    def _sweep(self, now: float) -> None:
        for table in "documents", "listings":
            self._db.execute(f"DELETE FROM {table} WHERE expires <= ?", (now,))
        self._swept = now

    def listed(self, name: str, start: int, count: int, *, newest_first: bool) -> list[str]:
        query = f"""
            SELECT key FROM listings WHERE name = ? AND expires > ?
            ORDER BY expires {"DESC" if newest_first else "ASC"} LIMIT ? OFFSET ?"""
        with self._guarded():
            return [key for (key,) in self._db.execute(query, (name, time.time(), count, start))]

    def count(self, name: str) -> int:
        query = "SELECT count(*) FROM listings WHERE name = ? AND expires > ?"
        with self._guarded():
            return int(self._db.execute(query, (name, time.time())).fetchone()[0])

    def scrub(self) -> None:
        with self._guarded():
            self._sweep(time.time())
            # The log still holds the pages as they were.
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._guarded():
            self._db.close()
