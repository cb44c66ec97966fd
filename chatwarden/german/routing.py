"""Gives each text to the model for its language, and a mixed one to both."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..scorers import Scorers
from ..scoring.scores import Scores, merge
from .detection import Language, Words


class ByLanguage:
    def __init__(self, scorers: Scorers, words: Words) -> None:
        self._scorers = scorers
        self._words = words

    def score(self, texts: Sequence[str], declared: Sequence[str]) -> list[Scores]:
        languages = list(map(self._words.language_of, texts, declared))
        german = [row for row, language in enumerate(languages) if language is not Language.OTHER]
        if not german:
            return self._scorers.chat.score(texts)
        # German words around an English insult must not hide it from the model that knows it.
        phrases = {
            row: list(self._words.foreign_phrases(texts[row]))
            for row in german
            if languages[row] is Language.GERMAN
        }
        whole = [text for row, text in enumerate(texts) if row not in phrases]
        parts = [phrase for found in phrases.values() for _, phrase in found]
        by_chat = dict(zip(whole + parts, self._scorers.chat.score(whole + parts), strict=True))
        by_german = dict(
            zip(german, self._scorers.german.score([texts[row] for row in german]), strict=True)
        )

        def combined(row: int, text: str) -> Scores:
            own = by_german[row]
            if row not in phrases and not self._words.may_hold_german(text):
                return replace(by_chat[text], stance=own.stance)
            others = [(start, by_chat[part]) for start, part in phrases.get(row, [(0, text)])]
            return merge(text, [(0, own), *others]) if others else own

        return [
            combined(row, text) if row in by_german else by_chat[text]
            for row, text in enumerate(texts)
        ]
