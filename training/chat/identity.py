"""Harmless uses of identity words, for the n-gram model.

It sees too little to tell "I am gay" from an insult, which the word mostly is in the data.
"""

import random
from collections import Counter
from collections.abc import Iterator

import msgspec

from chatwarden.labels import Label

from ..data.written import WRITTEN
from .corpus import Row

_IDENTITIES = (
    *("gay", "lesbian", "bi", "queer", "trans", "black", "white", "asian", "arab", "african"),
    *("indian", "chinese", "mexican", "russian", "polish", "jewish", "muslim", "christian"),
    *("hindu", "disabled", "autistic", "deaf", "female"),
)
_OPENINGS = ("i am", "i'm", "im", "we are", "we're", "yes i am", "as a", "being", "my friend is")
_ENDINGS = ("", ".", " btw", " too", " person")
_SWAPS_OF_A_ROW = 2


def balancing_rows(rows: list[Row], seed: int) -> Iterator[Row]:
    """Plain self-descriptions, and harmless rows retold with the words that abuse uses most."""
    harmless = frozenset({Label.NON_TOXIC})
    for identity in _IDENTITIES:
        for opening in _OPENINGS:
            for ending in _ENDINGS:
                yield Row(f"{opening} {identity}{ending}", harmless, False, WRITTEN)
    abused = Counter(
        word for row in rows if Label.NON_TOXIC not in row.labels for word in row.text.split()
    )
    weights = [abused[identity] + 1 for identity in _IDENTITIES]
    chance = random.Random(seed)
    for row in rows:
        words = row.text.split()
        if row.source == WRITTEN and row.labels == harmless and set(words) & set(_IDENTITIES):
            for other in chance.choices(_IDENTITIES, weights, k=_SWAPS_OF_A_ROW):
                text = " ".join(other if word in _IDENTITIES else word for word in words)
                yield msgspec.structs.replace(row, text=text, attributions=None)
