"""Hides words in names the ways people do. Innocent words get the same tricks as bad ones."""

import random
from collections.abc import Sequence

from chatwarden.names.spoonerisms import swap_onsets

_LEET = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$z", "t": "7", "l": "1", "g": "69"}
_SOUNDS = (("ck", "k"), ("ck", "q"), ("c", "k"), ("f", "ph"), ("er", "a"), ("u", "v"), ("y", "ie"))
_NUMERIC_CODES = ("1488", "8814", "14 88", "14_88")
_TAGS = ("[{}]{}", "[{}] {}", "{}.{}", "{} | {}", "<{}>{}")
_PADDINGS = ("xX{}Xx", "xx_{}_xx", "_{}_", "-={}=-", "{}TV", "The{}", "Mr{}", "iTz{}", "{}z")


class NameGenerator:
    def __init__(self, seed: int, fillers: Sequence[str]) -> None:
        self._chance = random.Random(seed)
        self._fillers = fillers

    def around(self, term: str) -> str:
        chance = self._chance
        words = self._disguised(term).split()
        for _ in range(chance.choices(range(4), (2, 5, 3, 1))[0]):
            words.insert(chance.choice((0, len(words))), chance.choice(self._fillers))
        if len(words) == 2 and chance.random() < 0.03:
            words = list(swap_onsets(*words))
        return self.styled(words)

    def with_numeric_code(self) -> str:
        return self.styled(
            [self._chance.choice(self._fillers), self._chance.choice(_NUMERIC_CODES)]
        )

    def styled(self, words: Sequence[str]) -> str:
        """Join, pad and tag words, which changes nothing about what they say."""
        chance = self._chance
        case = chance.choices((str.lower, str.capitalize, str.upper), (4, 5, 1))[0]
        name = chance.choices((" ", "", "_", ".", "-"), (8, 9, 2, 1, 0.5))[0].join(map(case, words))
        roll = chance.random()
        if roll < 0.15:
            return f"{name}{chance.randrange(10 ** chance.randint(1, 3))}"
        if roll < 0.22:
            return chance.choice(_PADDINGS).format(name)
        if roll < 0.26:
            return chance.choice(_TAGS).format(chance.choice(self._fillers)[:3].upper(), name)
        if roll < 0.28 and len(name) > 4:
            cut = chance.randint(2, 3)
            return chance.choice(_TAGS).format(name[:cut].upper(), name[cut:])
        return name

    def _disguised(self, term: str) -> str:
        chance = self._chance
        place, roll = chance.randrange(len(term)), chance.random()
        if roll < 0.15:
            return "".join(
                chance.choice(_LEET[letter])
                if letter in _LEET and chance.random() < 0.5
                else letter
                for letter in term
            )
        if roll < 0.2:
            return term[:place] + term[place] * chance.randint(1, 3) + term[place:]
        if roll < 0.3 and len(term) > 4:
            return term.replace(*chance.choice(_SOUNDS))
        if roll < 0.33 and len(term) > 6:
            return term[:place] + term[place + 1 :]
        if roll < 0.345 and len(term) > 4:
            return term[::-1]
        if roll < 0.365:
            return chance.choice(" ._").join(term.replace(" ", ""))
        return term
