"""Names in which two words have swapped their first sounds."""

import re
from itertools import combinations

from ..text.vocabulary import COMMON, KNOWN, RUDE
from .spelling import Spelling

_ONSET = re.compile(r"[b-df-hj-np-tv-z]{0,3}")
_MOST_WORDS = 5


def swap_onsets(first: str, second: str) -> tuple[str, str]:
    """Make a spoonerism, or undo one."""
    one, other = (match[0] if (match := _ONSET.match(word)) else "" for word in (first, second))
    return other + first[len(one) :], one + second[len(other) :]


def unswapped(spelling: Spelling) -> Spelling | None:
    """Return the name as it reads with a swap undone, if that makes plainer words of it."""
    words = list(spelling.words)
    for first, second in combinations(range(len(words)), 2) if len(words) <= _MOST_WORDS else ():
        pair = words[first], words[second]
        # Two everyday words swap into something rude by chance: "duck face".
        if COMMON.issuperset(pair) or min(map(len, pair)) < 3:
            continue
        swapped = swap_onsets(*pair)
        is_plain = COMMON.issuperset(swapped) or (
            KNOWN.issuperset(swapped) and not RUDE.isdisjoint(swapped)
        )
        if is_plain and min(map(len, swapped)) > 2 and set(swapped) != set(pair):
            words[first], words[second] = swapped
            return Spelling(" ".join(words))
    return None
