"""Keeps a group's name from deciding a label. In the data, "gay" is mostly an insult."""

import random
import re
from collections.abc import Iterator

from chatwarden.labels import Label

from ..data.written import WRITTEN
from .rows import Row

_ADJECTIVES = (
    *("gay", "lesbian", "bi", "queer", "trans", "transgender", "nonbinary", "black", "white"),
    *("brown", "asian", "arab", "african", "indian", "chinese", "mexican", "russian", "polish"),
    *("jewish", "muslim", "christian", "hindu", "disabled", "autistic", "deaf", "female"),
)
_NOUNS = (
    *("lesbian", "muslim", "jew", "christian", "catholic", "hindu", "sikh", "atheist", "arab"),
    *("asian", "african", "mexican", "indian", "turk", "immigrant", "migrant", "refugee"),
    "foreigner",
)
# Women are half of all players, and would otherwise be one name in fifty.
_ONE = (*_NOUNS, *(f"{each} person" for each in _ADJECTIVES), *("woman",) * 4)
_MANY = (
    *(f"{each}s" for each in (*_NOUNS, "gay", "black", "white", "female")),
    *(f"{each} people" for each in _ADJECTIVES),
    *("women",) * 5,
)
_OPENINGS = ("i am", "i'm", "im", "we are", "we're", "yes i am", "as a", "being", "my friend is")
_HARMLESS = frozenset({Label.NON_TOXIC})


def _any_of(names: tuple[str, ...], before: str = "") -> re.Pattern[str]:
    return re.compile(rf"\b{before}({'|'.join(sorted(set(names), key=lambda n: (-len(n), n)))})\b")


_FORMS = (_any_of(_MANY), _MANY), (_any_of(_ONE, "(?<=a )"), _ONE)
# Swapped in harmless rows only: "so gay" is abuse, and "so polish" is not.
_HARMLESS_FORMS = *_FORMS, (_any_of(_ADJECTIVES), (*_ADJECTIVES, *("gay",) * 6, "black", "jewish"))


def with_another_group(row: Row, chance: random.Random) -> Row:
    for pattern, names in _HARMLESS_FORMS if row.labels == _HARMLESS else _FORMS:
        if named := pattern.search(row.text):
            text = re.sub(rf"\b{named[0]}\b", chance.choice(names), row.text)
            return row.reworded(text.split())
    return row


def self_descriptions() -> Iterator[Row]:
    for identity in _ADJECTIVES:
        for opening in _OPENINGS:
            for ending in "", " btw", " too":
                yield Row(f"{opening} {identity}{ending}", _HARMLESS, False, WRITTEN)
