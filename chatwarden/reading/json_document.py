"""Walks a JSON document of any size, and holds one value at a time."""

import json
import re
from collections.abc import Iterator

from .lines import BrokenOffError, Line

# An export lists everyone who reacted to a message, so this is far more than a line may have.
LONGEST_VALUE = 20_000_000

_SMALLEST_READ = 1 << 16
_NOT_SPACE = re.compile(r"[^ \t\r\n\ufeff]")
_MALFORMED = "The JSON is malformed or cut short. Correct it, or export it again."
# It only finds where a value ends. What is wrong inside one then refuses that record alone.
_SKIMMER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, strict=False)


class JsonDocument:
    def __init__(self, pieces: Iterator[str], first_line: int) -> None:
        self._pieces = pieces
        self._text = ""
        self._place = 0
        self._trouble: BrokenOffError | None = None
        self.line = first_line

    def peek(self) -> str:
        """Return the next character that is no space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._place)):
            self._advance(len(self._text))
            if not self._read_more():
                return ""
        self._advance(found.start())
        return found[0]

    def value(self) -> Line:
        """Take the next value, as it is written."""
        self.peek()
        while (end := self._end_of_value()) is None:
            if len(self._text) - self._place > LONGEST_VALUE:
                raise BrokenOffError(
                    self.line,
                    f"This JSON value is malformed, or has over {LONGEST_VALUE:,} characters. "
                    "Correct or remove it.",
                )
            if not self._read_more():
                raise BrokenOffError(self.line, _MALFORMED)
        written = Line(self.line, self._text[self._place : end])
        self._advance(end)
        return written

    def items(self) -> Iterator[Line]:
        """Take a list."""
        return (self.value() for _ in self._parts("[", "]"))

    def keys(self) -> Iterator[str]:
        """Take an object. After each key, the caller takes its value."""
        for _ in self._parts("{", "}"):
            key = self.value().text.strip('"')
            self._take(":")
            yield key

    def _parts(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise BrokenOffError(self.line, _MALFORMED)
        self._place += 1

    def _end_of_value(self) -> int | None:
        try:
            _, end = _SKIMMER.raw_decode(self._text, self._place)
        except json.JSONDecodeError:
            return None
        except RecursionError:
            raise BrokenOffError(self.line, "The JSON is nested too deeply. Flatten it.") from None
        # A number may go on in what is yet to be read.
        is_open = self._text[end - 1].isdigit() and self._text[end : end + 1] in ("", *".eE")
        return None if is_open else end

    def _advance(self, place: int) -> None:
        self.line += self._text.count("\n", self._place, place)
        self._place = place

    def _read_more(self) -> bool:
        """Double what is held, so that a long value is skimmed only a few times."""
        rest, more = self._text[self._place :], []
        wanted = max(_SMALLEST_READ, min(len(rest), LONGEST_VALUE - len(rest)))
        try:
            while wanted > 0 and (piece := next(self._pieces, "")):
                more.append(piece)
                wanted -= len(piece)
        except BrokenOffError as error:
            # What came before the break is still good.
            self._trouble = error
        if self._trouble and not more:
            raise self._trouble
        self._text, self._place = "".join([rest, *more]), 0
        return bool(more)
