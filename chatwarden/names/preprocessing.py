"""The thesis's eight stages, which prepare a name for the LSTM. Any can be left out."""

import re
from collections.abc import Callable, Collection

import regex

from ..text.spelling import undisguise

# Taken literally, the first and seventh stages destroy what the eighth needs. So symbols that
# stand for letters stay, and so do digits inside a word and numeric codes.
_SYMBOL = regex.compile(r"(?<=\p{L})[!|*]+(?=\p{L})(*SKIP)(*FAIL)|[^\p{L}\p{M}\p{N}@$ ]")
_SPACED_LETTERS = re.compile(r"(?<!\S)\S(?: \S(?!\S)){2,}")
_POSTAL_CODE = re.compile(
    r"(?<!\S)(?:\d{5}(?: \d{4})?|[a-z]\d[a-z] ?\d[a-z]\d|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2})(?!\S)"
)
_REPEATED_LETTER = re.compile(r"([^\W\d])\1{2,}")
_OUTER_DIGITS = re.compile(r"(?<!\S)\d+|\d+(?!\S)")
_NUMERIC_CODES = frozenset({"69", "88", "420", "666", "911", "1488", "8814", "14", "18", "80085"})
_STOP_WORDS = frozenset({"a", "an", "and", "at", "for", "in", "is", "of", "on", "the", "to"})
_MIXED_CODE = re.compile(r"(?<!\S)(?=\S*[a-z@])\S*[\d@$!|*]\S*")


def symbols_to_spaces(name: str) -> str:
    return _SYMBOL.sub(" ", name)


def trim(name: str) -> str:
    return name.strip()


def close_up_spaces(name: str) -> str:
    return _SPACED_LETTERS.sub(lambda run: run[0].replace(" ", ""), re.sub(" +", " ", name))


def drop_postal_codes(name: str) -> str:
    return _tidy(_POSTAL_CODE.sub(_keep_codes, name))


def limit_repeats(name: str) -> str:
    return _REPEATED_LETTER.sub(lambda run: "kkk" if run[1] == "k" else run[1] * 2, name)


def drop_stop_words(name: str) -> str:
    return " ".join(word for word in name.split(" ") if word not in _STOP_WORDS)


def drop_idle_digits(name: str) -> str:
    """Keep a digit that helps to spell a word, as in "naz1"."""
    words = (
        word if word.isalpha() or undisguise(word) else _OUTER_DIGITS.sub(_keep_codes, word)
        for word in name.split()
    )
    return _tidy(" ".join(words))


def decode_mixed_code(name: str) -> str:
    return _MIXED_CODE.sub(lambda word: undisguise(word[0]) or word[0], name)


def _keep_codes(digits: re.Match[str]) -> str:
    return digits[0] if digits[0] in _NUMERIC_CODES else ""


def _tidy(name: str) -> str:
    return " ".join(name.split())


STAGES: dict[str, Callable[[str], str]] = {
    stage.__name__: stage
    for stage in (
        symbols_to_spaces,
        trim,
        close_up_spaces,
        drop_postal_codes,
        limit_repeats,
        drop_stop_words,
        drop_idle_digits,
        decode_mixed_code,
    )
}


def preprocess(name: str, stages: Collection[str]) -> str:
    """Run the named stages on a lower-case name, in the thesis's order."""
    for stage_name, stage in STAGES.items():
        if stage_name in stages:
            name = stage(name)
    return name
