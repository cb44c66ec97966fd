"""How the linear model and the network combine. Logits are the six classes, then self-harm."""

import msgspec
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# The length at which the two sets of weights count equally.
_HALF_LENGTH = 30


def sigmoid(logits: NDArray[np.floating]) -> NDArray[np.floating]:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(logits / 2)


def to_probabilities(logits: Floats) -> Floats:
    probabilities = np.empty_like(logits)
    classes = np.exp(logits[:, :-1] - logits[:, :-1].max(axis=1, keepdims=True))
    probabilities[:, :-1] = classes / classes.sum(axis=1, keepdims=True)
    probabilities[:, -1] = sigmoid(logits[:, -1])
    return probabilities


class Gate(msgspec.Struct, frozen=True):
    """The linear model settles a text alone if it is this sure on both counts."""

    toxic_below: float
    self_harm_below: float
    longest: int

    def settles(self, linear: Floats, lengths: NDArray[np.intp]) -> NDArray[np.bool_]:
        settled: NDArray[np.bool_] = (
            (1 - linear[:, 0] < self.toxic_below)
            & (linear[:, -1] < self.self_harm_below)
            & (lengths <= self.longest)
        )
        return settled


class Blend(msgspec.Struct, frozen=True):
    """A weighted average of logits. N-grams tell less as a text grows, so length sets the weights.

    Each model's weights are: classes of a short text, classes of a long one, self-harm.
    """

    linear: tuple[float, float, float]
    network: tuple[float, float, float]
    bias: tuple[float, ...]
    # Added to the classes as a text grows: a lobby's shouts and whole sentences differ in kind.
    long_bias: tuple[float, ...] = (0,) * 6

    def logits(self, linear: Floats, network: Floats, lengths: NDArray[np.intp]) -> Floats:
        longness = (lengths / (lengths + _HALF_LENGTH))[:, None]
        blended = np.tile(np.array(self.bias, linear.dtype), (len(linear), 1))
        blended[:, :-1] += longness * self.long_bias
        for logits, (short, long, self_harm) in (linear, self.linear), (network, self.network):
            blended[:, :-1] += logits[:, :-1] * (short + (long - short) * longness)
            blended[:, -1] += logits[:, -1] * self_harm
        return blended
