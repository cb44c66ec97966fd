"""A name as a row of plain letters, with its visible breaks and the way back to what was sent."""

import re
import unicodedata
from functools import cached_property
from itertools import accumulate

import regex

from ..text import normalise
from ..text.characters import as_latin, fold_letters
from ..text.joined import segment
from ..text.normaliser import unhide
from ..text.vocabulary import KNOWN

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"
_TOKEN = regex.compile(
    rf"""(?xV1)
      [8c]=+[dD3](?!\p{{L}}) | [\p{{ExtPict}}࿕-࿘] | [{_UNSPACED}][{_UNSPACED}\p{{M}}]*
    | (?: [[\p{{L}}\p{{M}}\p{{N}}\p{{Sc}}@]--[{_UNSPACED}]] | (?<=\p{{L}})[!|+*]+(?=\p{{L}}) )+
    """
)
_LATIN = regex.compile(r"\p{Latin}")
# Between "aB", and between "AB" and "c" in "ABCdef".
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_TAG = re.compile(r"[\[({<|【][^\[({<\])}>|】]{1,12}[\])}>|】]|^\w{1,6} ?(?:\||\.(?=\w))")
_OUTER_DIGITS = re.compile(r"(?<=[a-z]{3})(?=\d+$)|(?<=^\d\d)(?=[a-z]{3})")


class Spelling:
    """`words` are lower case and keep digits. `letters` is the words with nothing between."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._visible = unhide(name)
        self.words: list[str] = []
        # For each letter, its place in the visible text.
        self._places: list[int] = []
        for token in _TOKEN.finditer(self._visible.text):
            self._add(token[0], token.start())
        self.letters = "".join(self.words)
        self.breaks = list(accumulate(map(len, self.words), initial=0))

    def _add(self, token: str, start: int) -> None:
        places = range(start, start + len(token))
        if not token.isascii():
            folded = fold_letters(token)
            if not _LATIN.search(folded):
                self._places += [*places, *[places[-1]] * len(folded)][: len(folded)]
                self.words += filter(None, [folded])
                return
            letters = [_plain(character) for character in token]
            self._places += [at for at, plain in zip(places, letters, strict=True) for _ in plain]
            token = "".join(letters)
        else:
            self._places += places
        words = _split_at_capitals(token)
        self.words += filter(None, map(str.lower, words))

    @property
    def is_blank(self) -> bool:
        return all(unicodedata.category(each)[0] in "ZMC" for each in self._visible.text)

    @property
    def plain(self) -> str:
        """The visible text with its symbols, where the thesis's stages start."""
        return " ".join(
            fold_letters(word)
            for token in self._visible.text.split()
            for word in _split_at_capitals(token)
        )

    @cached_property
    def tags(self) -> list[tuple[int, int]]:
        """The stretches of `letters` that are set off as a clan tag or a badge."""
        stretches = (
            [at for at, place in enumerate(self._places) if tag.start() <= place < tag.end()]
            for tag in _TAG.finditer(self._visible.text)
        )
        return [(stretch[0], stretch[-1] + 1) for stretch in stretches if stretch]

    @cached_property
    def phrase(self) -> str:
        """The name as a chat message: disguises undone, and joined words parted."""
        parted = " ".join(_OUTER_DIGITS.sub(" ", word) for word in self.words)
        return " ".join(map(_parted, normalise(parted).text.split()))

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Return where `letters[start:end]` stands in the name as sent."""
        return self._visible.locate(self._places[start], self._places[end - 1] + 1)


def _split_at_capitals(token: str) -> list[str]:
    words = _CASE_CHANGE.split(token)
    is_alternating = len(words) > 1 and len(token) <= 2.3 * len(words)
    return [token] if is_alternating else words


def _plain(character: str) -> str:
    latin = as_latin(character)
    return latin.upper() if character.isupper() and latin.isascii() else latin


def _parted(word: str) -> str:
    if len(word) < 6 or word in KNOWN or not (words := segment(word)):
        return word
    return " ".join(words) if len(word) >= 3 * len(words) and min(map(len, words)) > 1 else word
