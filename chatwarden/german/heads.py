"""The German model's outputs. Each head is a choice between classes, the harmless one first."""

from itertools import accumulate

import numpy as np

from ..labels import LABELS, ORDER_LABELS
from ..scoring.blend import Floats

_NO_OR_YES = ("no", "yes")

CLASSES, SELF_HARM = "classes", "self_harm"
CALL, VIOLENCE, ORDER = "call_to_action", "violence", "democratic_order"

HEADS: dict[str, tuple[str, ...]] = {
    CLASSES: LABELS,
    SELF_HARM: _NO_OR_YES,
    CALL: _NO_OR_YES,
    VIOLENCE: _NO_OR_YES,
    ORDER: ORDER_LABELS,
}
SIZES = [len(classes) for classes in HEADS.values()]
*FIRSTS, OUTPUTS = accumulate(SIZES, initial=0)
COLUMNS = {
    head: slice(first, first + size) for head, first, size in zip(HEADS, FIRSTS, SIZES, strict=True)
}


def within_heads(reduce: np.ufunc, values: Floats) -> Floats:
    """Reduce each head's columns, and give the result in each of them."""
    return np.repeat(reduce.reduceat(values, FIRSTS, axis=1), SIZES, axis=1)


def to_probabilities(logits: Floats) -> Floats:
    powers: Floats = np.exp(logits - within_heads(np.maximum, logits))
    return powers / within_heads(np.add, powers)
