"""What a log holds, and so what its backtest can and cannot show."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from math import inf

from ..clock import DAY, to_datetime
from ..labels import LABELS
from ..memory.identity import time_of
from .rows import Row

# Seconds into a match, and times of day alone, count from 1970.
_FIRST_DATE = 365 * DAY


class Coverage:
    def __init__(self, now: float) -> None:
        self._now = now
        self.messages = 0
        self.by_day: Counter[date] = Counter()
        self.by_label: Counter[str] = Counter()
        self._gaps: Counter[str] = Counter()
        self._first_lines: dict[str, int] = {}
        self._earliest, self._latest, self._previous = inf, -inf, -inf

    def day_of(self, at: float) -> date | None:
        return to_datetime(at).date() if _FIRST_DATE <= at < self._now else None

    def add(self, row: Row) -> None:
        event, at = row.event, time_of(row.event, self._now)
        self.messages += 1
        if row.label:
            self.by_label[row.label] += 1
        elif row.has_unknown_label:
            self._note("label", row)
        if day := self.day_of(at):
            self.by_day[day] += 1
            self._earliest, self._latest = min(at, self._earliest), max(at, self._latest)
        else:
            self._note("date" if at < self._now else "time", row)
        if event.kind != "chat":
            return
        if event.author is None:
            self._note("author", row)
        elif at < self._now:
            # An edit may keep its message's time.
            if at < self._previous and not event.revision:
                self._note("order", row)
            self._previous = at

    def _note(self, gap: str, row: Row) -> None:
        self._gaps[gap] += 1
        self._first_lines.setdefault(gap, row.line)

    def notes(self) -> Iterator[str]:
        for gap, count in self._gaps.items():
            lack, consequence = _GAPS[gap]
            where = f"{count:,} of {self.messages:,}, first on line {self._first_lines[gap]}"
            yield f"{lack} ({'every record' if count == self.messages else where}): {consequence}"
        if self.by_day and (hours := (self._latest - self._earliest) / 3600) < 20:
            yield f"The log spans {hours:.1f} hours, so a whole day may bring more cases."


_GAPS = {
    "author": (
        "No author",
        "such chat earns no timeouts, and makes no split messages or raids. "
        "Name the authors in a column called author.",
    ),
    "time": (
        "No time, or one in the future",
        "such records are in no day's load, and count as typed all at once, which overstates "
        "timeouts, split messages and raids. Give the times in a column called sent_at.",
    ),
    "date": (
        "A time with no date",
        "such records are in no day's load, and all count as one day's, which overstates "
        "timeouts if they were not. Give full dates.",
    ),
    "order": (
        "Older than the record before",
        "the log is taken in its own order, as if these had come late. Unless each player's "
        "messages are in order, timeouts may differ from a live run's. Sort it, oldest first.",
    ),
    "label": (
        "An unknown label",
        "such records are left out of precision, recall and the false-positive rate. "
        f"Use toxic, {', '.join(LABELS)}, or 1 and 0.",
    ),
}
