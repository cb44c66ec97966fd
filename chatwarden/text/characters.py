"""Invisible characters, styled and look-alike letters, and piled-up accents."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import decancer_py
import regex

from .edits import Edit
from .vocabulary import COMMON, KNOWN, RUDE

_REVERSED = regex.compile("\u202e([^\u202c\n]+)")
_BLANK = "\u115f\u1160\u2800\u3164\uffa0"
_INVISIBLE = regex.compile(
    rf"""(?xV1)
    # A joiner or selector inside an emoji is part of the picture.
    \p{{ExtPict}} (?:[\ufe0f\p{{EMod}}]{{0,2}} \u200d \p{{ExtPict}})* \ufe0f? (*SKIP)(*FAIL)
    | [\d\#*] \ufe0f? \u20e3 (*SKIP)(*FAIL)
    | [{_BLANK}]
    | [[\p{{DI}}\p{{Cf}}\p{{Cc}}\p{{Cs}}\p{{Me}}]--[\t\n\r\v\f{_BLANK}]]+
    """
)
_STYLED = regex.compile(
    r"(?V1)(?:[\p{dt=Font}\p{dt=Wide}\p{dt=Circle}\u249c-\u24b5\U0001f110-\U0001f129"
    r"\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189"
    r"[[\p{dt=Super}\p{dt=Sub}]&&\p{Lm}]]\ufe0f?)+|\p{Regional_Indicator}+"
)
_LONE_EMOJI = regex.compile(r"\p{ExtPict}\ufe0f?")
_FLAGS = regex.compile(r"(?:\p{Regional_Indicator}{2})+")

# Real accents compose with their letter. What is left on these alphabets is decoration.
_LOOSE_MARKS = regex.compile(
    r"(?<=^|[\p{Latin}\p{Cyrillic}\p{Greek}\p{P}\p{N}])(?!\ufe0f?\u20e3)\p{M}+"
    r"|(?<=\p{M}{3})\p{M}+"
)
# No language puts three marks on these alphabets, or thirty on any.
_PILE = regex.compile(
    r"(?=\p{M}{3})(?:(?<=^|[\p{Latin}\p{Cyrillic}\p{P}\p{N}\s])(\p{M}+)|\p{M}{30}\K\p{M}+)"
)
# It composes with no letter, so `fold_letters` still sees that the word was decorated.
_STROKE = "\u0336"
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{Sc}∂]+(?:[0-9]+[\p{L}\p{M}\p{Sc}∂]+)*")
_LATIN = regex.compile(r"[\p{Latin}\d]+")
_CYRILLIC_OR_GREEK = regex.compile(r"[\p{Cyrillic}\d]+|[\p{Greek}\d]+")
_THREE_ALPHABETS = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]+")
_SMALL_CAPITAL = regex.compile("[\u1d00-\u1d22ɢɪɴʀʏʙʜʟꜰꜱ]")
_LATIN_AS_CYRILLIC = str.maketrans("aceopxykmtbh", "асеорхукмтвн")
_RUSSIAN_AND_GREEK = frozenset("абвгдеёжзийклмнопрстуфхцчшщъыьэюяαβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώ")
_SHORTEST_SURE_MATCH = 4


def unreverse(text: str) -> Iterator[Edit]:
    """After a right-to-left override, readers see the characters in reverse."""
    return (Edit(*match.span(), match[1][::-1]) for match in _REVERSED.finditer(text))


def drop_invisible(text: str) -> Iterator[Edit]:
    for match in _INVISIBLE.finditer(text):
        yield Edit(*match.span(), " " if match[0] in _BLANK else "")


def thin_piles(text: str) -> Iterator[Edit]:
    """A pile of marks keeps spaced letters apart, and Unicode sorts one in quadratic time."""
    for match in _PILE.finditer(text):
        yield Edit(*match.span(), _STROKE if match[1] else "")


def unstyle(text: str) -> Iterator[Edit]:
    """Bold, wide, circled and boxed letters; flags and single emoji stay."""
    for match in _STYLED.finditer(text):
        run = match[0]
        plain = [_unstyled(character) for character in run]
        is_picture = _FLAGS.fullmatch(run) and "".join(plain) not in RUDE
        if is_picture or (_LONE_EMOJI.fullmatch(run) and not _touches_letter(text, match)):
            continue
        for position, letter in enumerate(plain, match.start()):
            yield Edit(position, position + 1, letter)


def _touches_letter(text: str, match: "regex.Match[str]") -> bool:
    start, end = match.span()
    return text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()


@lru_cache(maxsize=4096)
def _unstyled(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    return as_latin(character) if plain == character or len(plain) > 1 else plain


@lru_cache(maxsize=4096)
def as_latin(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    if base.isascii():
        return base.lower()
    return "" if unicodedata.category(base)[0] == "M" else str(decancer_py.parse(character))


def fold_letters(word: str) -> str:
    """Lower-case a word, and undo look-alikes and accents where they are a disguise."""
    composed = unicodedata.normalize("NFC", word)
    bare = _LOOSE_MARKS.sub("", composed)
    if bare != composed:
        # A pile's first accent has merged into its letter, so take that off too.
        undecorated = _LOOSE_MARKS.sub("", unicodedata.normalize("NFD", word))
        bare = unicodedata.normalize("NFC", undecorated)
    return _LETTERS.sub(lambda match: _fold_run(match[0]), bare.replace("İ", "i")).lower()


def _fold_run(letters: str) -> str:
    lower = letters.lower()
    if lower.isascii() or lower in KNOWN or len(lower) == 1:
        return letters
    latin = "".join(map(as_latin, letters))
    if _CYRILLIC_OR_GREEK.fullmatch(lower):
        return latin if latin in RUDE and not _RUSSIAN_AND_GREEK.issuperset(lower) else letters
    if latin in RUDE and len(latin) >= _SHORTEST_SURE_MATCH:
        return latin
    plain_share = sum(letter.isascii() for letter in lower) / len(lower)
    if _LATIN.fullmatch(lower):
        # Languages accent a letter or so of a word; a disguise accents every vowel.
        accents = sum(not letter.isascii() for letter in lower)
        overdone = accents > 1 and len(lower) > 2 and latin in COMMON
        return latin if overdone or _SMALL_CAPITAL.search(lower) else letters
    if not _THREE_ALPHABETS.fullmatch(lower):
        # Chinese, Japanese and Korean run on into Latin words with no space.
        return latin if plain_share and latin in COMMON else letters
    as_cyrillic = lower.translate(_LATIN_AS_CYRILLIC)
    if latin not in COMMON and _CYRILLIC_OR_GREEK.fullmatch(as_cyrillic):
        return as_cyrillic
    return latin if plain_share >= 0.5 or latin in KNOWN else letters
