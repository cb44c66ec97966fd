"""Ways to say a row again without changing its label."""

import random
from collections.abc import Sequence
from typing import TypeVar

import msgspec
import numpy as np

from chatwarden.scoring.leave_one_out import CHANNELS
from chatwarden.scoring.windows import WINDOW
from chatwarden.text import normalise

from .rows import Row

AnyRow = TypeVar("AnyRow", bound=Row)

_THIRD_PERSONS = (
    ("he", "him", "his", "himself"),
    ("she", "her", "her", "herself"),
    ("they", "them", "their", "themselves"),
)
_BEFORE_A_SUBJECT = {"hope", "wish", "think", "if", "and", "when", "so", "that", "should", "are"}
_JOINTS = ("", "", ".", ",", "!")
_ENDINGS = ("", "", ".", ".", "!", "...")
_LEET = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$", "t": "7", "l": "1", "g": "9"}
_SHORTEST_MISSPELT = 4


def jumbled(row: Row, chance: random.Random) -> Row:
    return row.reworded(jumble(row.text.split(), chance))


def jumble(words: list[str], chance: random.Random) -> list[str]:
    """TAGA's augmentation: swap, drop, double or shuffle words."""
    place, other = chance.randrange(len(words)), chance.randrange(len(words))
    match chance.choice(("swap", "drop", "double", "shuffle")):
        case "swap":
            words[place], words[other] = words[other], words[place]
        case "drop" if len(words) > 4:
            del words[place]
        case "shuffle":
            chance.shuffle(words)
        case _:
            words.insert(place, words[place])
    return words


def retold(row: Row, chance: random.Random) -> Row:
    """Say of a third person what was said to "you". Abuse stays abuse, and praise stays praise."""
    subject, target, owner, itself = chance.choice(_THIRD_PERSONS)
    words = row.text.split()
    for place, word in enumerate(words):
        is_subject = place == 0 or words[place - 1] in _BEFORE_A_SUBJECT
        swaps = {"you": subject if is_subject else target, "your": owner, "yourself": itself}
        words[place] = swaps.get(word, word)
    return msgspec.structs.replace(row, text=" ".join(words))


def repunctuated(row: AnyRow, chance: random.Random) -> AnyRow:
    """Sources differ in how they end a sentence, which must not give a label away."""
    if not (bare := row.text.removesuffix("."))[-1:].isalpha():
        return row
    return msgspec.structs.replace(row, text=bare + chance.choice(_ENDINGS))


def misspelt(row: AnyRow, chance: random.Random) -> AnyRow:
    """Slip or disguise one word, as the normaliser passes it on. `disguises` holds other tricks."""
    words = row.text.split()
    places = [place for place, word in enumerate(words) if len(word) >= _SHORTEST_MISSPELT]
    if not places:
        return row
    place = chance.choice(places)
    word, at = words[place], chance.randrange(1, len(words[place]) - 1)
    match chance.choice(("swap", "drop", "split", "join", "leet")):
        case "swap":
            words[place] = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        case "drop":
            words[place] = word[:at] + word[at + 1 :]
        case "split":
            words[place] = f"{word[:at]} {word[at:]}"
        case "join":
            first = max(0, place - chance.randrange(2))
            words[first : first + 2] = ["".join(words[first : first + 2])]
        case _:
            words[place] = "".join(chance.choice(each + _LEET.get(each, "")) for each in word)
    return row.reworded(normalise(" ".join(words)).text.split() or words)


def padded(
    row: AnyRow, fillers: Sequence[AnyRow], chance: random.Random, window: int = WINDOW
) -> AnyRow:
    """Surround a row with harmless chat, so that neither length nor place decides a label."""
    parts = [row]
    room = window - len(row.text)
    for filler in chance.choices(fillers, k=chance.choice((1, 1, 2, 3, 5))):
        if len(filler.text) + 2 <= room:
            room -= len(filler.text) + 2
            parts.insert(chance.randint(0, len(parts)), filler)
    attributions = [
        np.full((len(part.text.split()), CHANNELS), np.nan, np.float32)
        if part.attributions is None
        else part.attributions
        for part in parts
    ]
    text = f"{chance.choice(_JOINTS)} ".join(part.text for part in parts)
    return msgspec.structs.replace(row, text=text, attributions=np.concatenate(attributions))
