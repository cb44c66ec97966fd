"""Numbered lines of bounded length, and the records that they become."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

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


def read_lines(stream: TextIO) -> Iterator[Line | BadRecord]:
    number = 0
    while text := stream.readline(LONGEST_LINE):
        number += 1
        if len(text) < LONGEST_LINE or text.endswith("\n"):
            yield Line(number, text)
            continue
        while text and not text.endswith("\n"):
            text = stream.readline(LONGEST_LINE)
        yield BadRecord(number, f"The line has over {LONGEST_LINE:,} characters. Shorten it.")


def undecoded(line: int, text: str) -> BadRecord | None:
    if text.isascii() or not _UNDECODED.search(text):
        return None
    return BadRecord(
        line,
        "The record holds bytes that are not text in this encoding. Save the file as UTF-8, "
        "or name its encoding, such as --encoding cp1252.",
    )
