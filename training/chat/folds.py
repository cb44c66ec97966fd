"""Splits GameTox's training messages for cross-validation."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sklearn.model_selection import StratifiedKFold

from .corpus import merge_repeats, normalised, with_attributions
from .examples import Example
from .recipe import Recipe
from .rows import Row
from .sources import GAMETOX, gametox


class Fold(NamedTuple):
    rows: list[Row]
    held_out: list[Example]


def split(rows: list[Row], recipe: Recipe, data_dir: Path) -> Iterator[Fold]:
    """By message, as GameTox's own split is, so a stock phrase can stand on both sides.

    Repeats are merged after the split, so no held-out label has a say in a training row.
    """
    usable = {row.text: row.attributions for row in rows if row.source == GAMETOX}
    if not usable:
        return
    examples = normalised(gametox(data_dir))
    splitter = StratifiedKFold(recipe.folds, shuffle=True, random_state=recipe.seed)
    for kept, held_out in splitter.split(examples, [min(each.labels) for each in examples]):
        merged = merge_repeats((examples[place] for place in kept), GAMETOX)
        yield Fold(
            [with_attributions(row, usable[row.text]) for row in merged if row.text in usable],
            [examples[place] for place in held_out],
        )
