"""Fits the weights that turn a name's evidence into one score."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from chatwarden.names.scorer import GRADES

from ..data.written import WRITTEN
from ..own_labels import OWN
from .corpus import GENERATED
from .rows import NameRow

_MODELS_START = (0.3, 0.3, 3, 1.5, 1.5, 2)
_PLACEMENT_STEPS = (0.7, 0.5, 0.4, 0.4)
_START = np.array([*_MODELS_START, *np.outer(GRADES, _PLACEMENT_STEPS).flat, -2])
# Some kinds of hit are rare in validation, and then stay near where they start.
_PULL_TO_START = 1.0
# The LSTM and the n-grams agree so often that a few hundred rows would pick one by chance.
_LEAST_MODEL_WEIGHT = 0.2
# How many names' worth each source's toxic and harmless rows count, however many there are.
_WORTH = {WRITTEN: (200, 1400), OWN: (300, 2100), GENERATED: (60, 300)}
_WORTH_OF_A_LIST = (10, 200)


def fit_weights(features: NDArray[np.float64], rows: Sequence[NameRow]) -> tuple[float, ...]:
    """Logistic regression with no negative weight, so that each feature keeps its direction."""
    toxic = np.array([row.toxic for row in rows])
    sizes = Counter((row.source, row.toxic) for row in rows)
    worth = np.array(
        [
            _WORTH.get(row.source, _WORTH_OF_A_LIST)[not row.toxic] / sizes[row.source, row.toxic]
            for row in rows
        ]
    ).clip(max=5)
    inputs = np.column_stack([features, np.ones(len(rows))])

    def objective(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits, drift = inputs @ weights, weights - _START
        loss = worth @ (np.logaddexp(0, logits) - toxic * logits) + _PULL_TO_START * drift @ drift
        return loss, (worth * (special.expit(logits) - toxic)) @ inputs + 2 * _PULL_TO_START * drift

    bounds = [(_LEAST_MODEL_WEIGHT, None)] * 2 + [(0, None)] * (len(_START) - 3) + [(None, None)]
    return tuple(optimize.minimize(objective, _START, jac=True, bounds=bounds).x.round(4).tolist())
