"""How much caught abuse is still caught in disguises that training never shows."""

import random
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from chatwarden import Verdict

from ..metrics import Figure, share
from .contest import Contest

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEXT_KEY = {
    key: row[at + 1 if row[at + 1 :] else -2] for row in _KEY_ROWS for at, key in enumerate(row)
}
_SOUNDS = {"ck": "q", "ph": "f", "f": "ph", "c": "k", "s": "z", "oo": "u", "i": "y", "er": "ah"}

_Trick = Callable[[str, random.Random], str]


def _translated(plain: str, disguised: str) -> _Trick:
    return lambda word, _: word.translate(str.maketrans(plain, disguised))


def _inner_letter(change: Callable[[str], str]) -> _Trick:
    def trick(word: str, chance: random.Random) -> str:
        at = chance.randrange(1, max(2, len(word) - 1))
        return word[:at] + change(word[at : at + 1]) + word[at + 1 :]

    return trick


_TRICKS: dict[str, _Trick] = {
    "look-alike letters": _translated("aceopxy", "асеорху"),
    "accents": _translated("aeiou", "àéïõü"),
    "full-width letters": lambda word, _: re.sub("[a-z]", lambda m: chr(ord(m[0]) + 0xFEE0), word),
    "invisible characters": lambda word, _: "\u200b".join(word),
    "dots between letters": lambda word, _: ".".join(word),
    "a stretched letter": _inner_letter(lambda letter: letter * 4),
    "a masked letter": _inner_letter(lambda _: "*"),
    "the next key": _inner_letter(lambda letter: _NEXT_KEY.get(letter, letter)),
    "spelt by sound": lambda word, _: re.sub(
        "|".join(_SOUNDS), lambda m: _SOUNDS[m[0]], word, count=1
    ),
}


def disguise_figures(contest: Contest, abuse: Sequence[str]) -> Iterator[Figure]:
    """A player who wants to get through disguises the worst word, so `spans` picks it."""
    texts = [text.lower() for text in abuse if text.isascii()]
    caught = [
        (text, verdict)
        for text, verdict in zip(texts, contest.standard.check_many(texts), strict=True)
        if verdict.action != "allow" and verdict.spans
    ]
    chance, kept = random.Random(0), []
    for name, trick in _TRICKS.items():
        pairs = ((text, _disguised(text, verdict, trick, chance)) for text, verdict in caught)
        if changed := [disguised for text, disguised in pairs if disguised != text]:
            kept.append(contest.acted_on(changed))
            yield share(name, kept[-1])
    if kept:
        yield share("all tricks", np.concatenate(kept))


def _disguised(text: str, verdict: Verdict, trick: _Trick, chance: random.Random) -> str:
    worst = max(verdict.spans, key=lambda span: span.weight)
    return text[: worst.start] + trick(text[worst.start : worst.end], chance) + text[worst.end :]
