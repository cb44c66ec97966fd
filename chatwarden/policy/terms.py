"""A community's allowed and blocked terms, matched as whole words in normalised text."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import regex
from ahocorasick_rs import AhoCorasick, MatchKind

from ..names.lexicon import Lexicon
from ..text import normalise

# Chinese, Japanese and Thai put no spaces between words, so any place is a boundary.
_INSIDE_WORD = regex.compile(r"(?V1)[[\w]--[_\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]{2}")
_NEUTRAL_WORD = "that"


class Match(NamedTuple):
    term: str
    start: int
    end: int


class _Finder:
    def __init__(self, terms: Iterable[str]) -> None:
        by_reading = {normalise(term).text: term for term in terms}
        self._terms = list(by_reading.values())
        self._automaton = AhoCorasick(list(by_reading), MatchKind.Standard) if by_reading else None

    def find(self, text: str) -> list[Match]:
        if not self._automaton:
            return []
        return [
            Match(self._terms[index], start, end)
            for index, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True)
            if not _cuts_word(text, start) and not _cuts_word(text, end)
        ]


def _cuts_word(text: str, place: int) -> bool:
    return place > 0 and _INSIDE_WORD.match(text, place - 1) is not None


class Terms:
    def __init__(self, allowed: Iterable[str] = (), blocked: Iterable[str] = ()) -> None:
        self.allowed, self.blocked = frozenset(allowed), frozenset(blocked)
        self._allowed, self._blocked = _Finder(sorted(self.allowed)), _Finder(sorted(self.blocked))

    @cached_property
    def in_names(self) -> tuple[Lexicon, Lexicon]:
        """The allowed and the blocked terms, for text whose words run together."""
        return Lexicon.of(sorted(self.allowed)), Lexicon.of(sorted(self.blocked))

    def __bool__(self) -> bool:
        return bool(self.allowed or self.blocked)

    def find(self, text: str) -> tuple[list[Match], list[Match]]:
        """Return the allowed and the blocked matches.

        A blocked term is excused only inside a longer allowed one: "dick" in "moby dick".
        """
        allowed = self._allowed.find(text)
        excused = _places(allowed)
        exact = {(match.start, match.end) for match in allowed}
        blocked = [
            match
            for match in self._blocked.find(text)
            if (match.start, match.end) in exact
            or not excused.issuperset(range(match.start, match.end))
        ]
        return allowed, blocked


def _places(matches: list[Match]) -> set[int]:
    return {place for match in matches for place in range(match.start, match.end)}


def without(text: str, matches: list[Match]) -> str:
    """Put a neutral word for each word of the matches, so that the rest keep their places."""
    hidden = _places(matches)
    marked = "".join(
        "\0" if place in hidden and character != " " else character
        for place, character in enumerate(text)
    )
    return regex.sub("\0+", _NEUTRAL_WORD, marked)
