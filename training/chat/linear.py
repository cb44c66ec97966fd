"""Fits the n-gram model that stands in front of the network."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from chatwarden.scoring.blend import Floats

from ..ngram_features import Tensors, as_tensors, fit_weights, from_tensors, tf_idf
from .batches import targets
from .rows import Row
from .taga import OUTPUTS


def log_loss(
    logits: NDArray[np.floating], possible: NDArray[np.bool_], self_harm: NDArray[np.floating]
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Return each row's loss over classes and self-harm, and its gradient."""
    log_all = special.log_softmax(logits[:, :-1], axis=1)
    log_possible = np.where(possible, log_all, -np.inf)
    log_right = special.logsumexp(log_possible, axis=1, keepdims=True)
    known, harm = self_harm >= 0, logits[:, -1]
    loss = -log_right[:, 0] + known * (np.logaddexp(0, harm) - self_harm * harm)
    gradient = np.column_stack(
        [
            np.exp(log_all) - np.exp(log_possible - log_right),
            known * (special.expit(harm) - self_harm),
        ]
    )
    return loss, gradient


def fit_linear(rows: Sequence[Row], bits: int, penalty: float) -> Tensors:
    """Return the tensors that `NgramModel` takes."""
    features, idf = tf_idf([row.text for row in rows], bits)
    fitted = _fit(features, rows, penalty, np.zeros((len(rows), OUTPUTS), np.float32))
    return as_tensors(fitted[:-1], fitted[-1], idf)


def adapt_linear(tensors: Tensors, rows: Sequence[Row], penalty: float) -> Tensors:
    """Only the change is penalised, so n-grams that the rows lack keep their weights."""
    old, idf = from_tensors(tensors)
    features, _ = tf_idf([row.text for row in rows], len(idf).bit_length() - 1, idf)
    fitted = old + _fit(features, rows, penalty, features @ old[:-1] + old[-1], with_bias=False)
    return as_tensors(fitted[:-1], fitted[-1], idf)


def _fit(
    features: sparse.csr_array,
    rows: Sequence[Row],
    penalty: float,
    given: Floats,
    *,
    with_bias: bool = True,
) -> NDArray[np.float64]:
    """Return the weights that best add to the `given` logits, with the bias as their last row."""
    possible, self_harm = (tensor.numpy() for tensor in targets(rows))

    def loss(logits: Floats) -> tuple[float, NDArray[np.floating]]:
        by_row, gradient = log_loss(given + logits, possible, self_harm)
        return by_row.sum(), gradient

    return fit_weights(features, loss, OUTPUTS, penalty, with_bias=with_bias)
