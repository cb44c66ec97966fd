"""A CSV or TSV file as records."""

import re
from collections.abc import Iterator
from itertools import chain

from ..errors import InputError
from ..events import ID_FIELDS
from .discord_export import fields_of_table
from .header import LINES_SEARCHED, Aliases, Header, find_header
from .lines import BadRecord, BrokenOffError, Line, Record, undecoded
from .rows import Row, read_rows

# A spreadsheet saves a long number as 1.23457E+17, which makes one player out of many.
_ROUNDED = re.compile(r"\d[.,]\d{1,10}E\+[1-9]\d")


def read_table(
    lines: Iterator[Line | BadRecord], aliases: Aliases, name: str
) -> Iterator[Record | BadRecord]:
    opening, broken_off = _opening(lines)
    header = find_header([line for line in opening if isinstance(line, Line)], aliases)
    if not header:
        raise broken_off or InputError(
            f"No column is called {' or '.join(aliases['text'])}. Add a header that names one, "
            "or give `scan` the column's name with --text-column."
        )
    shared = fields_of_table(header.names, name)
    for row in read_rows(chain((line for line in opening if line[0] > header.line), lines), header):
        yield row if isinstance(row, BadRecord) else _record(row, header, shared)
    if broken_off:
        raise broken_off


def _opening(
    lines: Iterator[Line | BadRecord],
) -> tuple[list[Line | BadRecord], BrokenOffError | None]:
    opening: list[Line | BadRecord] = []
    try:
        while len(opening) < LINES_SEARCHED and (line := next(lines, None)):
            opening.append(line)
    except BrokenOffError as error:
        return opening, error
    return opening, None


def _record(row: Row, header: Header, shared: dict[str, str]) -> Record | BadRecord:
    line, cells = row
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
    written = "".join(fields.values())
    for field in ID_FIELDS if "E+" in written else ():
        if _ROUNDED.fullmatch(fields.get(field, "")):
            return BadRecord(
                line,
                f"A spreadsheet has rounded the {field} to {fields[field]}. Use the original "
                "file, or import that column as text.",
            )
    return undecoded(line, written) or Record(line, shared | fields)
