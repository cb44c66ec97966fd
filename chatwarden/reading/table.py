"""The rows of a CSV or TSV file. A bad row never takes its neighbours with it."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from .header import Header
from .lines import LONGEST_LINE, BadRecord, Line, Record, undecoded


class _Feed:
    """Lines for `csv.reader`. Those of the current row can be put back."""

    def __init__(self, lines: Iterable[Line | BadRecord]) -> None:
        self._lines = iter(lines)
        self._returned: deque[Line | BadRecord] = deque()
        self.taken: list[Line | BadRecord] = []
        self.length = 0

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.taken.append(line)
        if isinstance(line, BadRecord):
            raise csv.Error(line.problem)
        self.length += len(line.text)
        if self.length > LONGEST_LINE:
            raise csv.Error("The row never ends.")
        return line.text

    def start_row(self) -> None:
        self.taken, self.length = [], 0

    def keep_only_first(self) -> Line | BadRecord:
        self._returned = deque(chain(self.taken[1:], self._returned))
        return self.taken[0]


def read_table(lines: Iterable[Line | BadRecord], header: Header) -> Iterator[Record | BadRecord]:
    feed = _Feed(lines)
    rows = csv.reader(feed, delimiter=header.separator, strict=True, skipinitialspace=header.spaced)
    while True:
        feed.start_row()
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            yield _read_literally(feed, header, error)
            continue
        first = feed.taken[0]
        assert isinstance(first, Line)
        if not "".join(cells).strip():
            continue
        if header.width == 1 and len(cells) > 1:
            # With one column, people type commas without quoting them.
            cells = [first.text.rstrip("\n")] if len(feed.taken) == 1 else cells
        yield _record(first.number, cells, header)


def _read_literally(feed: _Feed, header: Header, error: csv.Error) -> Record | BadRecord:
    """Quotes that are not CSV's are the player's own, if the columns still add up."""
    ran_on = len(feed.taken) > 1 or "end of data" in str(error)
    line = feed.keep_only_first()
    if isinstance(line, BadRecord):
        return line
    text = line.text.rstrip("\n")
    cells = text.split(header.separator) if header.width > 1 else [text]
    too_long = len(text) > csv.field_size_limit()
    if too_long or (len(cells) == header.width and (header.separator == "\t" or not ran_on)):
        return _record(line.number, cells, header)
    return BadRecord(
        line.number, 'A quote is left open or misplaced. Close it, or write "" for one.'
    )


def _record(line: int, cells: list[str], header: Header) -> Record | BadRecord:
    if len(cells) <= header.columns["text"] or "".join(cells[header.width :]).strip():
        return BadRecord(
            line,
            f"The row has {len(cells)} cells and the header {header.width}. Complete the row, and "
            f"put quotes around text that holds {header.separator!r}.",
        )
    fields = {
        field: value
        for field, place in header.columns.items()
        if place < len(cells) and (value := cells[place].strip())
    }
    fields["text"] = cells[header.columns["text"]]
    return undecoded(line, "".join(fields.values())) or Record(line, fields)
