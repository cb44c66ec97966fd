"""Fits the n-gram model that stands in front of the network."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from chatwarden.scoring.blend import Floats

from ..ngram_features import Tensors, as_tensors, from_tensors, tf_idf
from .batches import targets
from .rows import Row
from .taga import OUTPUTS

_ITERATIONS = 70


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
    transposed = features.T.tocsr()
    possible, self_harm = (tensor.numpy() for tensor in targets(rows))

    def objective(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights, bias = flat[:-OUTPUTS].reshape(-1, OUTPUTS).astype(np.float32), flat[-OUTPUTS:]
        loss, gradient = log_loss(given + features @ weights + bias, possible, self_harm)
        weight_gradient = transposed @ gradient.astype(np.float32) + penalty * weights
        total = loss.sum() + penalty / 2 * float(np.square(weights).sum(dtype=np.float64))
        return total, np.concatenate([weight_gradient.ravel(), with_bias * gradient.sum(axis=0)])

    start = np.zeros((features.shape[1] + 1) * OUTPUTS)
    options = {"maxiter": _ITERATIONS, "maxcor": 6}
    fitted = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    return np.reshape(fitted, (-1, OUTPUTS))
