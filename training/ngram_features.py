"""The training side of the engine's `NgramModel`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from chatwarden.scoring.ngrams import hash_ngrams

Tensors = dict[str, NDArray[np.floating]]

_ITERATIONS = 70


def as_tensors(
    weights: NDArray[np.floating], bias: NDArray[np.floating], idf: NDArray[np.float32]
) -> Tensors:
    table = np.column_stack([weights * idf[:, None], idf**2])
    return {"table": table.astype(np.float16), "bias": bias.astype(np.float32)}


def from_tensors(tensors: Tensors) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the weights, with the bias as their last row, and the idf."""
    table = tensors["table"].astype(np.float32)
    idf = np.sqrt(table[:, -1])
    return np.vstack([table[:, :-1] / idf[:, None], tensors["bias"]], dtype=np.float32), idf


def tf_idf(
    texts: list[str], bits: int, idf: NDArray[np.float32] | None = None
) -> tuple[sparse.csr_array, NDArray[np.float32]]:
    buckets, starts = hash_ngrams(texts, bits)
    orders, positions = buckets.shape
    boundaries = (np.append(starts, positions) * orders).astype(np.int32)
    counts = sparse.csr_array(
        (np.ones(buckets.size, np.float32), buckets.T.ravel().astype(np.int32), boundaries),
        shape=(len(texts), 1 << bits),
    )
    counts.sum_duplicates()
    if idf is None:
        frequency = np.bincount(counts.indices, minlength=1 << bits)
        idf = (np.log((1 + len(texts)) / (1 + frequency)) + 1).astype(np.float32)
    norms = np.sqrt(counts @ idf**2)
    return (sparse.diags_array(1 / norms) @ counts @ sparse.diags_array(idf)).tocsr(), idf


def fit_weights(
    features: sparse.csr_array,
    loss: Callable[[NDArray[Any]], tuple[float, NDArray[np.floating]]],
    outputs: int,
    penalty: float,
    *,
    with_bias: bool = True,
) -> NDArray[np.float64]:
    """`loss` takes logits, and gives its sum and its gradient. The last row is the bias."""
    transposed = features.T.tocsr()

    def objective(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights, bias = flat[:-outputs].reshape(-1, outputs).astype(np.float32), flat[-outputs:]
        total, gradient = loss(features @ weights + bias)
        weight_gradient = transposed @ gradient.astype(np.float32) + penalty * weights
        total += penalty / 2 * float(np.square(weights).sum(dtype=np.float64))
        return total, np.concatenate([weight_gradient.ravel(), with_bias * gradient.sum(axis=0)])

    start = np.zeros((features.shape[1] + 1) * outputs)
    options = {"maxiter": _ITERATIONS, "maxcor": 6}
    fitted = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    return np.reshape(fitted, (-1, outputs))
