"""Checks that a studio's rows are enough to learn from, and holds some back."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from chatwarden.labels import Label
from chatwarden.scoring.screen import Screen
from chatwarden.scoring.windows import WINDOW, split_into_windows

from ..chat.corpus import merge_repeats, normalised
from ..chat.own_file import read_own_chat
from ..chat.rows import Row
from ..errors import TrainingError
from ..own_labels import OWN

FEWEST_OF_A_KIND = 25
_ONE_HELD_OUT_IN = 5


class Split(NamedTuple):
    training: list[Row]
    held_out: list[Row]


def is_toxic(row: Row) -> bool:
    return Label.NON_TOXIC not in row.labels


def read_split(file: Path, seed: int) -> Split:
    """Repeats are merged first, so that no text is on both sides."""
    rows = [row for row in merge_repeats(normalised(read_own_chat(file)), OWN) if row.text]
    rows.sort(key=lambda row: row.text)
    random.Random(seed).shuffle(rows)
    toxic = [row for row in rows if is_toxic(row)]
    harmless = [row for row in rows if not is_toxic(row)]
    if not toxic or not harmless:
        found, missing = ("toxic", "harmless") if toxic else ("harmless", "toxic")
        raise TrainingError(
            f"Every message in {file} is labelled {found}, and a model learns from the difference. "
            f"Add at least {FEWEST_OF_A_KIND} {missing} ones."
        )
    if min(len(toxic), len(harmless)) < FEWEST_OF_A_KIND:
        raise TrainingError(
            f"{file} has too few different messages: {len(toxic):,} toxic and {len(harmless):,} "
            f"harmless. Label at least {FEWEST_OF_A_KIND} of each; a few hundred work better."
        )
    rows = toxic + harmless
    return Split(
        [row for place, row in enumerate(rows) if place % _ONE_HELD_OUT_IN],
        rows[::_ONE_HELD_OUT_IN],
    )


def in_windows(rows: Sequence[Row], screen: Screen) -> list[Row]:
    """A long message is learned by its most suspicious window, which decides its verdict."""

    def shortened(row: Row) -> Row:
        windows = [window for _, window in split_into_windows(row.text)]
        return msgspec.structs.replace(row, text=windows[np.argmax(screen.suspicion(windows))])

    return [row if len(row.text) <= WINDOW else shortened(row) for row in rows]
