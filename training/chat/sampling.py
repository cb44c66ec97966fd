"""What one epoch shows the model."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from chatwarden.labels import Label

from ..data.written import WRITTEN
from ..own_labels import OWN
from .augmentation import jumbled, misspelt, padded, repunctuated, retold
from .identity import with_another_group
from .recipe import Recipe
from .rows import Row
from .sources import GAMETOX, MODEL_WRITTEN, SOURCES

_JUMBLED_BELOW = 100
# A studio's own rows are few, and they are the ones that it cares about.
_OWN_RATE = 3


def draw_epoch(
    rows: Sequence[Row], recipe: Recipe, seed: object, *, replaying: bool = False
) -> list[Row]:
    chance = random.Random(f"{recipe.seed}/{seed}")
    shares = recipe.replay if replaying else {}
    rates = {name: rate * shares.get(name, 1) for name, rate in recipe.sources.items()}
    rates[OWN] = _OWN_RATE
    drawn = [
        _varied(row, recipe, chance)
        for row in sample(rows, rates, recipe.oversampling, recipe.most_repeats, chance)
    ]
    # GameTox's rows are too few to give any up, so their misspellings are shown besides. Four in
    # five are harmless, and a misspelling must say nothing about the label.
    drawn += [
        misspelt(row, chance)
        for row in drawn
        if row.source == GAMETOX
        and chance.random() < recipe.misspelt_share * (0.5 if Label.NON_TOXIC in row.labels else 2)
    ]
    chat = [row for row in drawn if row.source != OWN and SOURCES[row.source].is_chat]
    fillers = [row for row in chat if row.labels == {Label.NON_TOXIC} and not row.self_harm]
    for row in chat if fillers else ():
        # Plain game chat is the commonest row, and has the least to learn from this.
        is_plain = Label.NON_TOXIC in row.labels and row.source not in MODEL_WRITTEN
        if chance.random() < recipe.padded_share / (8 if is_plain else 1):
            drawn.append(padded(row, fillers, chance))
    chance.shuffle(drawn)
    return drawn


def sample(
    rows: Sequence[Row],
    rates: Mapping[str, float],
    oversampling: Mapping[str, int],
    most_repeats: int,
    chance: random.Random,
) -> Iterator[Row]:
    """Each source at its rate, and GameTox's rare classes as often as the paper has it."""

    def rare_class(row: Row) -> str:
        label = min(row.labels)
        return label if row.source == GAMETOX and label in oversampling else ""

    sizes = Counter(map(rare_class, rows))
    for row in rows:
        rate = rates[row.source] * row.copies
        if rare := rare_class(row):
            rate = max(rate, min(most_repeats, oversampling[rare] / sizes[rare]))
        for repeat in range(int(rate + chance.random())):
            is_jumbled = rare and repeat % 2 and sizes[rare] < _JUMBLED_BELOW and row.text
            yield jumbled(row, chance) if is_jumbled else row


def _varied(row: Row, recipe: Recipe, chance: random.Random) -> Row:
    if row.source in (GAMETOX, OWN):
        return row
    if row.source == WRITTEN and not row.self_harm and chance.random() < recipe.retold_share:
        row = retold(row, chance)
    if chance.random() < recipe.swapped_share:
        row = with_another_group(row, chance)
    if chance.random() < recipe.misspelt_share:
        row = misspelt(row, chance)
    return repunctuated(row, chance)
