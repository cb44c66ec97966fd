"""What one epoch shows the model: sampling, oversampling and augmentation."""

import random
from collections import Counter

import msgspec
import numpy as np

from chatwarden.labels import Label
from chatwarden.scoring.windows import WINDOW

from ..data.written import WRITTEN
from ..own_labels import OWN
from .corpus import Row
from .recipe import Recipe

_AUGMENTED_BELOW = 100
# A studio's own rows are few, and they are the ones that it cares about.
_OWN_RATE = 3
_THIRD_PERSONS = (
    ("he", "him", "his", "himself"),
    ("she", "her", "her", "herself"),
    ("they", "them", "their", "themselves"),
)
_BEFORE_A_SUBJECT = {"hope", "wish", "think", "if", "and", "when", "so", "that", "should", "are"}
_JOINTS = ("", "", ".", ",", "!")


def draw_epoch(rows: list[Row], recipe: Recipe, epoch: int) -> list[Row]:
    chance = random.Random(f"{recipe.seed}/{epoch}")
    sizes = Counter(_rare_class(row, recipe) for row in rows)
    drawn = []
    for row in rows:
        rare = _rare_class(row, recipe)
        rate = (_OWN_RATE if row.source == OWN else recipe.sources[row.source]) * row.copies
        if rare:
            rate = max(rate, min(recipe.most_repeats, recipe.oversampling[rare] / sizes[rare]))
        for repeat in range(int(rate + chance.random())):
            reworded = rare and repeat % 2 and sizes[rare] < _AUGMENTED_BELOW
            drawn.append(_reword(row, chance) if reworded else row)
    drawn = [
        _retold(row, chance) if chance.random() < recipe.retold_share else row for row in drawn
    ]
    chat = [row for row in drawn if row.attributions is not None]
    fillers = [row for row in chat if row.labels == {Label.NON_TOXIC} and not row.self_harm]
    for row in chat if fillers else ():
        # Plain game chat is the commonest row, and has the least to learn from this.
        is_plain = Label.NON_TOXIC in row.labels and row.source != WRITTEN
        if chance.random() < recipe.padded_share / (8 if is_plain else 1):
            drawn.append(_pad(row, fillers, chance))
    chance.shuffle(drawn)
    return drawn


def _rare_class(row: Row, recipe: Recipe) -> str | None:
    label = next(iter(row.labels))
    return label if row.source == "gametox" and label in recipe.oversampling else None


def _reword(row: Row, chance: random.Random) -> Row:
    """Swap, drop, double or shuffle words. The teacher has not read the result."""
    words = row.text.split()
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
    return msgspec.structs.replace(row, text=" ".join(words), attributions=None)


def _retold(row: Row, chance: random.Random) -> Row:
    """Say of a third person what was said to "you". Abuse stays abuse, and praise stays praise."""
    if row.source != WRITTEN or row.self_harm:
        return row
    subject, target, owner, itself = chance.choice(_THIRD_PERSONS)
    words = row.text.split()
    for place, word in enumerate(words):
        is_subject = place == 0 or words[place - 1] in _BEFORE_A_SUBJECT
        swaps = {"you": subject if is_subject else target, "your": owner, "yourself": itself}
        words[place] = swaps.get(word, word)
    return msgspec.structs.replace(row, text=" ".join(words))


def _pad(row: Row, fillers: list[Row], chance: random.Random) -> Row:
    """Surround a row with harmless chat, so that neither length nor place decides a label."""
    parts = [row]
    room = WINDOW - len(row.text)
    for filler in chance.choices(fillers, k=chance.choice((1, 1, 2, 3, 5))):
        if len(filler.text) + 2 <= room:
            room -= len(filler.text) + 2
            parts.insert(chance.randint(0, len(parts)), filler)
    joint = chance.choice(_JOINTS)
    return msgspec.structs.replace(
        row,
        text=f"{joint} ".join(part.text for part in parts),
        attributions=np.concatenate(
            [part.attributions for part in parts if part.attributions is not None]
        ),
    )
