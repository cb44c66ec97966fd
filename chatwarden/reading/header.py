"""Finding a table's header, its separator, and which column holds what."""

import csv
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError
from .lines import Line

# A field's column names, best first.
Aliases = Mapping[str, Sequence[str]]

LINES_SEARCHED = 30
# Thousands of columns. A longer line is a message, and splitting it would only cost time.
_LONGEST_HEADER = 100_000
_SEPARATORS = ",;\t|"


class Header(NamedTuple):
    line: int
    separator: str
    # Every column's, as `column_key` spells it.
    names: list[str]
    columns: dict[str, int]
    # Typed as "a, b", so the space after a separator is not part of a cell.
    spaced: bool

    @property
    def width(self) -> int:
        return len(self.names)


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()


def find_header(lines: Sequence[Line], aliases: Aliases) -> Header | None:
    """The header is the line that names the most known columns. What stands above it is a title."""
    best, most_known = None, 0
    known = {column_key(name) for names in aliases.values() for name in names}
    for line in lines:
        if len(line.text) > _LONGEST_HEADER:
            continue
        for separator in _SEPARATORS:
            names = [column_key(cell) for cell in _split(line.text, separator)]
            columns = _assign(names, aliases)
            if "text" not in columns:
                continue
            header = Header(line.number, separator, names, columns, f"{separator} " in line.text)
            known_here = len(known.intersection(names))
            wider = best is not None and best.line == line.number and best.width < header.width
            if known_here > most_known or (wider and known_here == most_known):
                best, most_known = header, known_here
    if best:
        _refuse_twins(best)
    return best


def _split(text: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _assign(names: list[str], aliases: Aliases) -> dict[str, int]:
    columns: dict[str, int] = {}
    for field, choices in aliases.items():
        places = (names.index(key) for key in map(column_key, choices) if key in names)
        place = next((place for place in places if place not in columns.values()), None)
        if place is not None:
            columns[field] = place
    return columns


def _refuse_twins(header: Header) -> None:
    if header.names.count(name := header.names[header.columns["text"]]) > 1:
        raise InputError(f"Line {header.line} has two columns called {name}. Rename one.")
