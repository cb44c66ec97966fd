"""A table's lines as rows of cells. A bad row never takes its neighbours with it."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .header import Header
from .lines import LONGEST_LINE, BadRecord, Line

# With the module's own, lower limit, a long cell's lines would be taken for rows.
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


class Row(NamedTuple):
    line: int
    cells: list[str]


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
        if self.taken and self._returned:
            # A quote ran over these lines before and did not end well, so neither would this one.
            raise csv.Error("unexpected end of data")
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.taken.append(line)
        if isinstance(line, BadRecord):
            raise csv.Error(line.problem)
        self.length += len(line.text)
        if self.length > LONGEST_LINE + len("\n"):
            raise csv.Error("The row never ends.")
        return line.text

    def start_row(self) -> None:
        self.taken, self.length = [], 0

    def keep_only_first(self) -> Line | BadRecord:
        self._returned.extend(self.taken[1:])
        return self.taken[0]

    def skip_rest_of_cell(self) -> int:
        """Return the number of the line that closes the open quote, or of the last one."""
        last = self.taken[-1]
        if sum(map(_quotes_in, self.taken)) % 2:
            for last in self._lines:
                if _quotes_in(last) % 2:
                    break
        return last[0]


def _quotes_in(line: Line | BadRecord) -> int:
    return line.text.count('"') if isinstance(line, Line) else 0


def read_rows(lines: Iterable[Line | BadRecord], header: Header) -> Iterator[Row | BadRecord]:
    feed = _Feed(lines)
    rows = csv.reader(feed, delimiter=header.separator, strict=True, skipinitialspace=header.spaced)
    while True:
        feed.start_row()
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            yield _skip_huge_cell(feed, header) or _read_literally(feed, header, error)
            continue
        first = feed.taken[0]
        assert isinstance(first, Line)
        if not "".join(cells).strip():
            continue
        if header.width == 1 and len(cells) > 1:
            # With one column, people type commas without quoting them.
            cells = [first.text.rstrip("\n")] if len(feed.taken) == 1 else cells
        yield Row(first.number, cells)


def _skip_huge_cell(feed: _Feed, header: Header) -> BadRecord | None:
    """A quote that runs past the limit holds one message, unless its lines look like rows."""
    if feed.length <= LONGEST_LINE:
        return None
    texts = [line.text for line in feed.taken[1:] if isinstance(line, Line) and line.text.strip()]
    like_rows = sum(text.count(header.separator) >= header.width - 1 for text in texts)
    if 2 * like_rows >= len(texts):
        return None
    return BadRecord(
        feed.taken[0][0],
        f"The row runs on to line {feed.skip_rest_of_cell()}, and has over {LONGEST_LINE:,} "
        "characters. Shorten it, or close its quote.",
    )


def _read_literally(feed: _Feed, header: Header, error: csv.Error) -> Row | BadRecord:
    """Quotes that are not CSV's are the player's own, if the columns still add up."""
    ran_on = len(feed.taken) > 1 or "end of data" in str(error)
    line = feed.keep_only_first()
    if isinstance(line, BadRecord):
        return line
    text = line.text.rstrip("\n")
    cells = text.split(header.separator) if header.width > 1 else [text]
    if len(cells) == header.width and (header.separator == "\t" or not ran_on):
        return Row(line.number, cells)
    return BadRecord(
        line.number, 'A quote is left open or misplaced. Close it, or write "" for one.'
    )
