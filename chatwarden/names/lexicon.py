"""Finds terms inside a name, and uses what stands around them to tell intent from accident."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from ..text.spelling import LEET
from ..text.vocabulary import COMMON, KNOWN
from .spelling import Spelling

_LEET_READINGS = [
    str.maketrans({symbol: letters[choice] for symbol, letters in LEET.items()})
    for choice in (0, -1)
]
_STRETCH = re.compile(r"(.)\1{2,}")
_DOUBLE = re.compile(r"(.)\1+")
_PADDING = re.compile(r"[\d@$!|+*xz]*|s")
_CYRILLIC = re.compile("[а-яё]")
_PREFIX = re.compile(r"[\da-z]*|(?:[ъь]|[оу]|на|за|по|от|вы|до|ни|при|про|ра[зс]|долбо){1,2}")
_LONGEST_WORD = 18
_UNKNOWN_LETTER = 0.75
_FEWEST_REAL_LETTERS = 0.4


class Placement(IntEnum):
    # Among letters that spell nothing known, as in an unfamiliar surname.
    PARTIAL = 0
    REVERSED = 1
    # Run together with other words.
    JOINED = 2
    WHOLE = 3


class Hit(NamedTuple):
    """`start` and `end` index the spelling's letters."""

    term: str
    placement: Placement
    start: int
    end: int


class _Reading(NamedTuple):
    text: str
    # Where each character, and the end, lies in the spelling's letters.
    places: range | list[int]


class Lexicon:
    """`terms` maps a term's letters to how it is shown. `innocent` adds to the dictionary."""

    def __init__(self, terms: Mapping[str, str], innocent: Iterable[str] = ()) -> None:
        self._terms = dict(terms)
        self._keys = list(terms)
        self._innocent = frozenset(innocent)
        self._automaton = AhoCorasick(self._keys) if terms else None
        self._cost = lru_cache(maxsize=1 << 14)(self._spelling_cost)

    @classmethod
    def of(cls, terms: Iterable[str]) -> "Lexicon":
        return cls({key: term for term in terms if (key := Spelling(term).letters)})

    def find(self, spelling: Spelling) -> list[Hit]:
        if not self._automaton:
            return []
        hits = set()
        for reading in _readings(spelling.letters):
            for index, start, end in self._automaton.find_matches_as_indexes(reading.text, True):
                key, span = self._keys[index], (reading.places[start], reading.places[end])
                if (placement := self._place(key, spelling, *span)) is not None:
                    hits.add(Hit(self._terms[key], placement, *span))
        return sorted(hits)

    def find_reversed(self, spelling: Spelling) -> Iterator[Hit]:
        for word, span in zip(spelling.words, pairwise(spelling.breaks), strict=True):
            backwards = word.rstrip("0123456789")[::-1]
            if len(backwards) > 3 and backwards in self._terms and not self._is_word(word):
                yield Hit(self._terms[backwards], Placement.REVERSED, *span)

    def _place(self, key: str, spelling: Spelling, start: int, end: int) -> Placement | None:
        letters, breaks = spelling.letters, spelling.breaks
        written = letters[start:end]
        first, last = bisect_right(breaks, start) - 1, bisect_left(breaks, end)
        before, after = letters[breaks[first] : start], letters[end : breaks[last]]
        # A number is read whole or not at all: "Anni1993" holds no leetspeak.
        if _is_one_number(before, written) or _is_one_number(written, after):
            return None
        if key.isdigit():
            return Placement.WHOLE if written == key else None
        if written != key and sum(map(str.isalpha, written)) < _FEWEST_REAL_LETTERS * len(key):
            return None
        words = spelling.words[first:last]
        crosses_tag = len(words) > 1 and any(
            start < edge < end for tag in spelling.tags for edge in tag
        )
        if _is_padding(before, key) and _is_padding(after, key) and not self._is_word(words[0]):
            return Placement.WHOLE
        if not before and not after:
            by_chance = len(words) > 1 and all(map(self._is_word, words))
            if by_chance and (len(key) <= 5 or key in KNOWN) and min(map(len, words)) > 1:
                return Placement.JOINED if crosses_tag else None
            return Placement.WHOLE
        if not key.isascii():
            # No dictionary vouches for these scripts, and Russian roots hide in everyday words.
            is_buried = len(key) < 5 and _CYRILLIC.match(key) and not _PREFIX.fullmatch(before)
            return Placement.JOINED if len(key) > 1 and len(words) == 1 and not is_buried else None
        rest, explained = zip(self._cost(before, True), self._cost(after, True), strict=True)
        innocent = sum(self._cost(word, False)[0] for word in words)
        if innocent <= 1 + sum(rest) - crosses_tag:
            return None
        if all(explained) and (len(words) == 1 or len(key) > 4 or crosses_tag):
            return Placement.JOINED if len(key) > 3 else Placement.PARTIAL
        return Placement.PARTIAL if len(key) > 3 and (len(words) == 1 or crosses_tag) else None

    def _is_word(self, word: str) -> bool:
        return (word in KNOWN or word in self._innocent) and word not in self._terms

    def _spelling_cost(self, letters: str, with_terms: bool) -> tuple[float, bool]:
        """How many words it takes to spell the letters, and whether none is left over."""
        best = [(0.0, False)] * (len(letters) + 1)
        for end in range(1, len(letters) + 1):
            is_filler = not letters[end - 1].isalpha() or letters[end - 1] == "x"
            cost, left_over = best[end - 1]
            options = [(cost + 0.1, left_over) if is_filler else (cost + _UNKNOWN_LETTER, True)]
            for start in range(max(0, end - _LONGEST_WORD), end):
                word = letters[start:end]
                if word in self._terms:
                    if with_terms and len(word) > 2:
                        options.append((best[start][0] + 1, best[start][1]))
                elif word in COMMON or word in KNOWN or word in self._innocent:
                    # Short words fit anywhere, so they explain nothing unless they are common.
                    is_weak = len(word) < (2 if word in COMMON else 4)
                    options.append((best[start][0] + 1, best[start][1] or is_weak))
            best[end] = min(options)
        return best[-1][0], not best[-1][1]


def _is_one_number(left: str, right: str) -> bool:
    return left[-1:].isdigit() and right[:1].isdigit()


def _is_padding(letters: str, key: str) -> bool:
    """Digits, "xX" and plural endings. Beside a short term, a letter makes another word."""
    return _PADDING.fullmatch(letters) is not None and (
        len(key) > 3 or len(letters) != 1 or not letters.isalpha()
    )


def _readings(letters: str) -> Iterator[_Reading]:
    texts = {letters}
    if not letters.isalpha():
        texts.update(letters.translate(table) for table in _LEET_READINGS)
    for text in texts:
        yield _Reading(text, range(len(text) + 1))
        if _STRETCH.search(text):
            for runs, keep in (_STRETCH, 2), (_STRETCH, 1), (_DOUBLE, 1):
                dropped = {
                    place
                    for run in runs.finditer(text)
                    for place in range(run.start() + keep, run.end())
                }
                places = [place for place in range(len(text) + 1) if place not in dropped]
                yield _Reading("".join(text[place] for place in places[:-1]), places)
