"""Reading one word: leetspeak, masks, stretched or dotted letters, abbreviations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

from .characters import fold_letters
from .joined import segment, split_joined
from .vocabulary import ABBREVIATIONS, COMMON, KNOWN, RUDE, RUDE_BY_RANK

LEET = dict(zip("0345789@$+(", "oeastbgastc", strict=True)) | {
    "1": "il",
    "!": "il",
    "|": "li",
    "6": "gb",
}
_MASK = "*#%&@$!?_-.^"
_MOST_GUESSES = 16
_LONGEST_CACHED = 48

_ADDRESS = re.compile(r"<?(?:https?://|www\.)")
_CORE = re.compile(r"[\w@$*#!|+(](?:.*[\w@$*#])?")
_PARTS = re.compile(r"(?:[^\W_]|[@$*])+(?:'[a-z]+)?")
_SYMBOLS = re.compile(r"[\W_]+")
_CAMEL_CASE = re.compile(r"(?:[A-Z]?[a-z]+|[AI])(?:[A-Z][a-z]+|[AI]){2,}")
_CAMEL_HUMP = re.compile(r"(?<!^)(?=[A-Z])")
_STRETCH = re.compile(r"([^\W\d])\1{2,}")
_DOUBLE = re.compile(r"([a-z])\1+")
_REPEATED_SYMBOL = re.compile(r"([^\w\s])\1{4,}")
# Vehicles, weapons, squares and amounts: "t34", "a55", "m4a1", "e4", "10s", "2nd".
_MODEL_CODE = re.compile(r"[a-z]\d+(?:[a-z]\d+)*|[a-z]{2,3}\d{2,}|\d+[a-z]|[$@+!(]*\d[\d$@+!(]*")
_INNER_LEET = re.compile(r"[a-z]+(?:[013457@$]{1,2}[a-z]+)+")
_VOWEL_LEET = re.compile(r"[a-z]+(?:(?<![aeiou])[0134@](?![aeiou])[a-z]+)+")
_COUNTED_WORD = re.compile(r"\d*([a-z]{3,})[\d!]*")
_SOUND_ALIKES = (("ph", "f"), ("v", "u"), ("l", "i"))

_RUDE_BY_LENGTH: dict[int, list[str]] = defaultdict(list)
for _word in RUDE_BY_RANK:
    _RUDE_BY_LENGTH[len(_word)].append(_word)


def read_word(written: str) -> str:
    """Return the plain, lower-case reading of text with no spaces. It may be several words."""
    return _read_cached(written) if len(written) <= _LONGEST_CACHED else _read(written)


def _read(written: str) -> str:
    word = written.lower() if written.isascii() else fold_letters(written).replace("’", "'")
    if word in KNOWN:
        return ABBREVIATIONS.get(word, word)
    if address := _ADDRESS.match(word):
        return _read_address(word[address.end() :])
    if _CAMEL_CASE.fullmatch(written) and COMMON.issuperset(
        humps := _CAMEL_HUMP.sub(" ", written).lower().split()
    ):
        return _expand(" ".join(humps))
    if (core := _CORE.search(word)) and (reading := undisguise(core[0])):
        word = word[: core.start()] + _expand(reading) + word[core.end() :]
    elif not word.isalnum():
        word = _PARTS.sub(lambda part: _expand(undisguise(part[0]) or part[0]), word)
    return _REPEATED_SYMBOL.sub(r"\1\1\1\1", _STRETCH.sub(r"\1\1", word))


_read_cached = lru_cache(maxsize=1 << 16)(_read)


def _expand(words: str) -> str:
    return " ".join([ABBREVIATIONS.get(word, word) for word in words.split()])


def _read_address(address: str) -> str:
    """Keep the words of a link's path. Its host says nothing, unless it is rude."""
    host, _, path = address.partition("/")
    host_words = _words_among(host)
    words = _words_among(path) if RUDE.isdisjoint(host_words) else host_words + _words_among(path)
    return _expand(" ".join(words)) or "link"


def _words_among(address: str) -> list[str]:
    """Drop the random letters, which could spell anything."""
    parts = (part for part in _SYMBOLS.split(address) if part.isalpha())
    known = (part if part in COMMON else split_joined(part) for part in parts)
    return " ".join(filter(None, known)).split()


def undisguise(word: str) -> str | None:
    """Return the known words that a lower-case spelling stands for, if any."""
    if word in KNOWN:
        return word
    if word.isalpha():
        return _respell(word) if word.isascii() else None
    unstarred = word.strip("*_")
    if unstarred in KNOWN and (len(unstarred) > 2 or word[0] in "*_"):
        return _unmask(word) if word.endswith("***") and word[0] != "*" else unstarred
    return _decode_leet(word) or _unmask(word) or _close_up(word) or _restore_vowels(word)


def _respell(letters: str) -> str | None:
    if _DOUBLE.search(letters):
        for guess in _shortenings(letters):
            if guess in COMMON and len(guess) > 1:
                return guess
        # One doubled letter is how other languages spell; several are a disguise.
        if len(_DOUBLE.findall(letters)) > 2 and _DOUBLE.sub(r"\1", letters) in RUDE:
            return _DOUBLE.sub(r"\1", letters)
    for written, meant in _SOUND_ALIKES:
        if written in letters and (guess := letters.replace(written, meant)) in RUDE:
            return guess if len(guess) > 3 else None
    return split_joined(letters)


def _shortenings(letters: str) -> Iterator[str]:
    # Odd places in the split hold a run's letter, which stood for one or for two.
    options = [
        (part, part * 2) if place % 2 else (part,)
        for place, part in enumerate(_STRETCH.split(letters))
    ]
    return map("".join, islice(product(*options), _MOST_GUESSES))


def _decode_leet(word: str) -> str | None:
    if _MODEL_CODE.fullmatch(word) or not word.isascii():
        return None
    if (counted := _COUNTED_WORD.fullmatch(word)) and counted[1] in COMMON:
        return None
    letters = sum(map(str.isalpha, word))
    guesses = _leet_guesses(word)
    if not guesses[0].isalpha():
        return None
    # A leading symbol is mostly meant as one: "@all", "+rep".
    plausible = len(word) > 2 and word[0].isalnum() and letters >= (2 if len(word) == 3 else 1)
    for guess in guesses:
        if guess in RUDE or (guess in COMMON and plausible):
            return guess
    if letters < 3:
        return None
    respelt = next(filter(None, map(_respell, guesses[:2])), None)
    if respelt and (_INNER_LEET.fullmatch(word) or not RUDE.isdisjoint(respelt.split())):
        return respelt
    return None


def _leet_guesses(word: str) -> list[str]:
    options = [LEET.get(character, (character,)) for character in word]
    return list(map("".join, islice(product(*options), _MOST_GUESSES)))


def _restore_vowels(word: str) -> str | None:
    """A digit between consonants is a vowel, even in a word that no list has."""
    if _VOWEL_LEET.fullmatch(word) and (len(word) > 4 or (len(word) == 4 and "0" in word)):
        return _leet_guesses(word)[0]
    return None


def _unmask(word: str) -> str | None:
    """Match "f**k" to the commonest rude word that fits."""
    if not word[0].isalnum() and word.count("*") != 1:
        return None
    hidden = sum(character in _MASK for character in word)
    if not hidden or hidden == len(word) or word[1:] in COMMON:
        return None
    # Dots and dashes also join innocent words: "s.it", "a-s".
    if hidden == 1 and not set(word) & set("*#@$%") and len(word) < 5 and "_" not in word:
        return None
    for rude in _RUDE_BY_LENGTH.get(len(word), ()):
        if all(
            seen == meant or seen in _MASK or meant in LEET.get(seen, "")
            for seen, meant in zip(word, rude, strict=True)
        ):
            return rude if any(map(str.isalpha, word)) else None
    return None


def _close_up(word: str) -> str | None:
    """Read "i.d.i.o.t" and "id**io**t", but never join two real words, as in "pen.is"."""
    parts = [part for part in _SYMBOLS.split(word) if part]
    if len(parts) < 2 or ("'" in word and len(parts) < 4):
        return None
    if all(len(part) == 1 for part in parts):
        return read_letters("".join(parts))
    if all(part in KNOWN for part in parts):
        return " ".join(parts) if len(parts) > 2 or "_" in word else None
    closed = "".join(parts)
    reading = undisguise(closed)
    if reading and ("*" in word or (reading in RUDE and len(reading) > 2)):
        return reading
    return None


def read_letters(letters: str) -> str | None:
    """Read letters that were written one at a time."""
    if len(letters) < 3 or 2 * sum(map(str.isalpha, letters)) < len(letters):
        return None
    if letters.isalpha():
        if letters not in KNOWN and len(letters) > 3 and (words := segment(letters)):
            return " ".join(words)
        return undisguise(letters) or (letters if len(letters) > 3 else None)
    return undisguise(letters)
