"""Rewrites of a text that remember where each character came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

import msgspec


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class Rewrite:
    """A text after some edits, which must be in order and must not overlap."""

    def __init__(self, before: str, edits: Iterable[Edit]) -> None:
        self._edits = list(edits)
        self._starts: list[int] = []
        self._ends: list[int] = []
        parts: list[str] = []
        copied = length = 0
        for start, end, replacement in self._edits:
            parts += before[copied:start], replacement
            length += start - copied
            self._starts.append(length)
            length += len(replacement)
            self._ends.append(length)
            copied = end
        self.text = "".join(parts) + before[copied:]

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Return the stretch of the earlier text that became `text[start:end]`."""
        if (index := bisect_right(self._starts, start) - 1) >= 0:
            edit, past = self._edits[index], start - self._ends[index]
            start = edit.start if past < 0 else edit.end + past
        if (index := bisect_left(self._starts, end) - 1) >= 0:
            end = self._edits[index].end + max(0, end - self._ends[index])
        return start, end


Step = Callable[[str], Iterable[Edit]]


class Rewritten(msgspec.Struct, frozen=True):
    """A text after any number of steps."""

    text: str
    _rewrites: tuple[Rewrite, ...] = ()

    def after(self, step: Step) -> "Rewritten":
        if edits := list(step(self.text)):
            rewrite = Rewrite(self.text, edits)
            return Rewritten(rewrite.text, (*self._rewrites, rewrite))
        return self

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Return the stretch of the text as sent that became `text[start:end]`."""
        for rewrite in reversed(self._rewrites):
            start, end = rewrite.locate(start, end)
        return start, end
