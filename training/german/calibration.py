"""Fits the blend and the gate on the validation split."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from chatwarden.german.heads import (
    CALL,
    CLASSES,
    FIRSTS,
    HEADS,
    ORDER,
    OUTPUTS,
    SELF_HARM,
    SIZES,
    VIOLENCE,
    to_probabilities,
)
from chatwarden.german.scorer import LONGEST_SETTLED, Blend
from chatwarden.scoring.blend import Floats

from ..data.written import WRITTEN
from .posts import Post, possible

# F1 is best where a class is named from a probability of about half that F1 on, so the rows of
# a rare class count extra.
_EMPHASIS = {
    CLASSES: (1, 1.55, 1, 1.55, 1.55, 1.55),
    SELF_HARM: (1, 2),
    CALL: (1, 2),
    VIOLENCE: (1, 2),
    ORDER: (1, 2.5, 2.5, 4),
}
# Model-written rows are few and alone stand for game chat. For the signals they are too easy.
_WRITTEN_WEIGHT = {CLASSES: 2, SELF_HARM: 3, CALL: 0.2, VIOLENCE: 0.2, ORDER: 0.1}
_START = np.array([0.4] * len(HEADS) + [0.7] * len(HEADS) + [0.0] * OUTPUTS)
_PULL_TO_START = 1.0
_LARGEST_DOUBT = 0.06
_NOTICED = 0.4


def fit_blend(posts: Sequence[Post], linear: Floats, network: Floats) -> Blend:
    allowed = possible(posts)
    emphasis = np.concatenate([_EMPHASIS[head] for head in HEADS])
    weights = np.minimum.reduceat(np.where(allowed, emphasis, np.inf), FIRSTS, axis=1)
    weights[[post.source == WRITTEN for post in posts]] *= [_WRITTEN_WEIGHT[head] for head in HEADS]
    # The optimiser's steps are too small for float32 to see.
    precise = linear.astype(float), network.astype(float)

    def as_blend(values: NDArray[np.float64]) -> Blend:
        of_linear, of_network, bias = np.split(values, [len(HEADS), 2 * len(HEADS)])
        return Blend(
            np.repeat(of_linear, SIZES).tolist(),
            np.repeat(of_network, SIZES).tolist(),
            bias.tolist(),
        )

    def objective(values: NDArray[np.float64]) -> float:
        right = np.add.reduceat(
            to_probabilities(as_blend(values).logits(*precise)) * allowed, FIRSTS, axis=1
        )
        return float(
            -(weights * np.log(right + 1e-12)).sum()
            + _PULL_TO_START * np.square(values - _START).sum()
        )

    bounds = [(0, None)] * (2 * len(HEADS)) + [(None, None)] * OUTPUTS
    return as_blend(optimize.minimize(objective, _START, bounds=bounds).x.round(4))


def fit_gate(posts: Sequence[Post], linear: Floats, blended: Floats) -> list[float]:
    """For each head, half the least doubt that the n-grams had about anything rightly noticed."""
    alone, together = (1 - to_probabilities(each)[:, FIRSTS] for each in (linear, blended))
    is_short = np.array([[len(post.text) <= LONGEST_SETTLED] for post in posts])
    noticed = is_short & ~possible(posts)[:, FIRSTS] & (together >= _NOTICED)
    limits: list[float] = (
        (alone.min(axis=0, where=noticed, initial=2 * _LARGEST_DOUBT) / 2)
        .astype(float)
        .round(5)
        .tolist()
    )
    return limits
