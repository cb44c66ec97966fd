"""Words broken up by spaces: "k y s", "idi ot"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .characters import fold_letters
from .edits import Edit
from .spelling import read_letters
from .vocabulary import ENGLISH_RUDE, KNOWN

_LETTER = r"(?:[^\W_]|[@$!])"
_GAP = r"[^\w\s'’]{0,2}\s[^\w'’@$!]{0,4}?"
_SPACED = re.compile(rf"(?<![\w'’]){_LETTER}(?:(?:{_GAP}){_LETTER}(?![\w'’])){{2,}}")
_SPACED_LETTER = re.compile(r"[^\W_]|(?<!\S)[@$!](?!\S)")
_WORD = re.compile(r"(?<![\w'’])[A-Za-z]+(?![\w'’])")

_RUDE_STARTS = frozenset(word[:end] for word in ENGLISH_RUDE for end in range(1, len(word)))
_RUDE_OR_STARTS = ENGLISH_RUDE | _RUDE_STARTS


def may_be_broken_up(text: str) -> bool:
    """A quick test that spares most messages `join_fragments`."""
    words = text.lower().split()
    if _RUDE_STARTS.isdisjoint(words):
        return False
    return any(
        first in _RUDE_STARTS and first + second.rstrip(".,!?") in _RUDE_OR_STARTS
        for first, second in pairwise(words)
    )


def join_letters(text: str) -> Iterator[Edit]:
    for match in _SPACED.finditer(text):
        places = list(_SPACED_LETTER.finditer(text, *match.span()))
        reading = read_letters(fold_letters("".join(place[0] for place in places)))
        if reading is None:
            continue
        if len(reading.replace(" ", "")) != len(places):
            yield Edit(*match.span(), reading)
            continue
        # One edit a word, so that a span can mark just the word that offends.
        first = 0
        for word in reading.split():
            last = first + len(word) - 1
            yield Edit(places[first].start(), places[last].end(), word)
            first = last + 1


def join_fragments(text: str) -> Iterator[Edit]:
    """Mend a rude word cut into pieces, unless the pieces are words themselves."""
    words = list(_WORD.finditer(text))
    mended = 0
    for first, opening in enumerate(words):
        if opening.start() < mended:
            continue
        pieces, found = [opening[0].lower()], None
        last = first + 1
        while last < len(words) and "".join(pieces) in _RUDE_STARTS:
            if not text[words[last - 1].end() : words[last].start()].isspace():
                break
            pieces.append(words[last][0].lower())
            if _is_cut_word(pieces):
                found = Edit(opening.start(), words[last].end(), "".join(pieces))
            last += 1
        if found:
            mended = found.end
            yield found


def _is_cut_word(pieces: list[str]) -> bool:
    whole = "".join(pieces)
    if whole not in ENGLISH_RUDE or pieces[0] in ENGLISH_RUDE:
        return False
    # Short words meet by chance: "pe do", German's "los er", a bare "s" in "let s hit".
    likely = whole in {"fuck", "shit", "cunt", "dick", "kys"} or (
        len(whole) > 4 and whole != "loser"
    )
    return likely and not all(piece in KNOWN or piece == "s" for piece in pieces)
