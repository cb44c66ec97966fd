"""Which texts are German, and which parts of them are not."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import Self

import msgspec

from ..scoring import model_folder
from ..text.vocabulary import COMMON, RUDE

WORDS = "words.json"
AUTOMATIC = "auto"

WORD = re.compile(r"[^\W\d_]{2,}")
_LAST_LATIN = "\u024f"
_CHARACTERS_READ = 500
# This many German words are a German sentence, whatever stands around them.
_A_SENTENCE = 4
# How many words may part the foreign words of one phrase, and how many frame it.
_WIDEST_GAP = 3
_FRAME = 2


class Language(Enum):
    OTHER = auto()
    # Both models read all of it.
    MIXED = auto()
    GERMAN = auto()


# What a text is at the least. Any other declared language ends the question.
_DECLARED = {AUTOMATIC: Language.OTHER, "de": Language.MIXED}


@lru_cache(maxsize=256)
def primary_tag(language: str) -> str:
    """`de-AT`, `de_DE`, `deu` and `German` are all `de`."""
    tag = re.split("[-_]", language.strip().lower())[0]
    return "de" if tag in {"deu", "ger", "german", "deutsch"} else tag or AUTOMATIC


class Words(msgspec.Struct, frozen=True):
    german: frozenset[str]
    # Those that German has in common with English or another language of chat: "die", "war".
    shared: frozenset[str]
    # Rude foreign words that the German model has often met in German sentences: "idiot".
    loans: frozenset[str]

    @classmethod
    def load(cls, folder: Path) -> Self:
        with model_folder.loading(folder):
            return msgspec.json.decode((folder / WORDS).read_bytes(), type=cls)

    def language_of(self, text: str, declared: str) -> Language:
        """`declared` is a primary tag. Most chat has no German word, which is quick to see."""
        if (at_least := _DECLARED.get(declared)) is None:
            return Language.OTHER
        # Splitting takes a fraction of the pattern's time.
        if self.german.isdisjoint(
            text.split() if text.replace(" ", "").isalpha() else WORD.findall(text)
        ):
            return at_least
        words = WORD.findall(text)
        german = sum(word in self.german for word in words)
        others = [word for word in words if not self._is_known(word) and word not in self.loans]
        if german > len(others):
            return Language.GERMAN
        if german >= sum(map(self._is_foreign, others)) and _reads_as_german(text):
            return Language.GERMAN
        return Language.MIXED if german >= _A_SENTENCE else at_least

    def may_hold_german(self, text: str) -> bool:
        words = WORD.findall(text)
        return not all(word in self.shared or self._is_foreign(word) for word in words)

    def foreign_phrases(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield each with its offset. A lone foreign word counts if it is rude and no loan."""
        words = list(re.finditer(r"\S+", text))
        phrases: list[list[int]] = []
        for place, word in enumerate(words):
            for part in filter(self._is_foreign, WORD.findall(word[0])):
                if not phrases or place - phrases[-1][-1] > _WIDEST_GAP:
                    phrases.append([])
                phrases[-1] += [place] * (2 if part in RUDE and part not in self.loans else 1)
        for places in phrases:
            if len(places) > 1:
                start = words[max(0, places[0] - _FRAME)].start()
                yield start, text[start : words[min(len(words) - 1, places[-1] + _FRAME)].end()]

    def _is_foreign(self, word: str) -> bool:
        return not self._is_known(word) and (word in COMMON or max(word) > _LAST_LATIN)

    def _is_known(self, word: str) -> bool:
        return word in self.german or word in self.shared


def _reads_as_german(text: str) -> bool:
    # It takes half a second to load, which most runs never need to spend.
    import py3langid

    return bool(py3langid.classify(text[:_CHARACTERS_READ])[0] == "de")
