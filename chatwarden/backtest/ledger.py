"""The findings that grow with a log, in a temporary database that spills to disk."""

import sqlite3
from collections.abc import Iterator

import msgspec

from ..errors import InputError
from ..verdicts import Timeout
from .report import Change, Player, Timeouts

_SCHEMA = """
CREATE TABLE changes (size INTEGER, change BLOB);
CREATE TABLE timeouts (
    community TEXT, author TEXT, is_new INTEGER, message TEXT, until REAL, seconds INTEGER,
    PRIMARY KEY (community, author, is_new, message, until, seconds)
) WITHOUT ROWID;
"""
_CHANGES = """
SELECT change FROM changes
WHERE rowid IN (SELECT rowid FROM changes ORDER BY size DESC, rowid LIMIT ?) ORDER BY rowid"""
_PLAYERS = """
SELECT community, author, sum(NOT is_new), sum(seconds * NOT is_new) AS old,
    sum(is_new), sum(seconds * is_new) AS new
FROM timeouts GROUP BY community, author
ORDER BY (old = 0) != (new = 0) DESC, abs(new - old) DESC, new DESC, community, author LIMIT ?"""
_ALL = -1


class Ledger:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript(_SCHEMA)

    def clear(self) -> None:
        for table in "changes", "timeouts":
            self._run(f"DELETE FROM {table}")

    def add_change(self, change: Change, size: int) -> None:
        self._run("INSERT INTO changes VALUES (?, ?)", size, msgspec.json.encode(change))

    def add_timeout(self, timeout: Timeout, *, is_new: bool) -> None:
        """An event that is in the log twice repeats its timeout, which counts once."""
        self._run(
            "INSERT OR IGNORE INTO timeouts VALUES (?, ?, ?, ?, ?, ?)",
            *(timeout.community, timeout.author, is_new),
            *(timeout.message or "", timeout.until.timestamp(), timeout.seconds),
        )

    def changes(self, limit: int | None = None) -> Iterator[Change]:
        """In the log's order. A limit keeps the largest."""
        for (change,) in self._run(_CHANGES, _ALL if limit is None else limit):
            yield msgspec.json.decode(change, type=Change)

    def players(self, limit: int | None = None) -> Iterator[Player]:
        """First those whom only one policy times out, then by the size of the difference."""
        for community, author, *sums in self._run(_PLAYERS, _ALL if limit is None else limit):
            yield Player(community, author, Timeouts(*sums[:2]), Timeouts(*sums[2:]))

    def count_timeouts(self, *, is_new: bool) -> tuple[int, int]:
        """Return how many there are, and how many players get them."""
        timeouts, players = self._run(
            """SELECT total(own), count(*) FROM
            (SELECT count(*) AS own FROM timeouts WHERE is_new = ? GROUP BY community, author)""",
            is_new,
        ).fetchone()
        return int(timeouts), players

    def count_players(self) -> int:
        query = "SELECT count(*) FROM (SELECT DISTINCT community, author FROM timeouts)"
        return int(self._run(query).fetchone()[0])

    def _run(self, query: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._db.execute(query, values)
        except sqlite3.OperationalError as error:
            raise InputError(
                f"The results cannot be kept: {error}. Set TMPDIR to a folder with more room."
            ) from None

    def close(self) -> None:
        self._db.close()
