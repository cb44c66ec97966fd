"""Numbered lines of bounded length, and the records that they become."""

import re
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

from ..errors import InputError

# Room for the longest message with every character escaped, and for other fields beside it.
LONGEST_LINE = 1_000_000

# What the "surrogateescape" error handler leaves for bytes that it cannot decode.
_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int
    text: str


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]


class BadRecord(NamedTuple):
    line: int
    problem: str


class BrokenOffError(InputError):
    """Nothing can be read from this line on. What came before it stands."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"{problem} Nothing from here on was read.")
        self.line = line


def read_pieces(stream: TextIO) -> Iterator[str]:
    """Yield each line, or several pieces for one that is too long."""
    line = 1
    try:
        while piece := stream.readline(LONGEST_LINE + 1):
            yield piece
            line += piece.endswith("\n")
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        cause = "it is not in that encoding" if isinstance(error, UnicodeError) else error
        raise BrokenOffError(
            line, f"The file cannot be read to its end: {cause}. Check the file."
        ) from None


def read_lines(pieces: Iterator[str], first_number: int) -> Iterator[Line | BadRecord]:
    for number, text in enumerate(pieces, first_number):
        if len(text) <= LONGEST_LINE or text.endswith("\n"):
            yield Line(number, text)
            continue
        while text and not text.endswith("\n"):
            text = next(pieces, "")
        yield BadRecord(number, f"The line has over {LONGEST_LINE:,} characters. Shorten it.")


def undecoded(line: int, text: str) -> BadRecord | None:
    if text.isascii() or not _UNDECODED.search(text):
        return None
    return BadRecord(
        line,
        "The record holds bytes that are not text in this encoding. Save the file as UTF-8, "
        "or name its encoding, such as --encoding cp1252.",
    )
