"""A few abusive words are a small part of any window, so padding is also read phrase by phrase."""

import re
from collections.abc import Iterator

# A phrase has no context, which invites false alarms. People seldom go this far without a stop.
_RUN_ON_FROM = 480
_WORDS = 5
_STEP = 2
_LONGEST_PHRASE = 80
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")


def lone_phrases(text: str) -> list[tuple[int, str]]:
    """Return the phrases of each run-on sentence, with their offsets. One space parts words."""
    if len(text) < _RUN_ON_FROM:
        return []
    phrases: list[tuple[int, str]] = []
    start = 0
    for sentence in _SENTENCE_END.split(text):
        if len(sentence) >= _RUN_ON_FROM:
            phrases += _phrases(sentence.split(" "), start)
        start += len(sentence) + 1
    return phrases


def _phrases(words: list[str], start: int) -> Iterator[tuple[int, str]]:
    for first in range(len(words) - 1):
        phrase = " ".join(words[first : first + _WORDS])
        if first % _STEP == 0 and len(phrase) <= _LONGEST_PHRASE:
            yield start, phrase
        start += len(words[first]) + 1
