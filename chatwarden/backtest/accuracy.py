"""Actions held against labels, and how much a count of errors can show."""

import math
from collections import Counter
from statistics import NormalDist

from .report import Accuracy
from .rows import HARMLESS

_CONFIDENCE = 0.95


def accuracy_of(labelled: Counter[str], caught: Counter[str]) -> Accuracy | None:
    """Both count messages by their label."""
    if not labelled:
        return None
    harmless, wrong = labelled[HARMLESS], caught[HARMLESS]
    toxic, right = labelled.total() - harmless, caught.total() - wrong
    return Accuracy(
        true_positives=right,
        false_positives=wrong,
        false_negatives=toxic - right,
        true_negatives=harmless - wrong,
        precision=share(right, right + wrong),
        recall=share(right, toxic),
        false_positive_rate=share(wrong, harmless),
        recall_by_label={
            label: caught[label] / count
            for label, count in labelled.most_common()
            if label != HARMLESS
        },
    )


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def rows_needed(rate: float) -> int:
    """With fewer, even a run without one error could well hide a higher rate."""
    return math.ceil(math.log(1 - _CONFIDENCE) / math.log1p(-rate))


def upper_bound(errors: int, rows: int) -> float:
    """Wilson's, one-sided."""
    z = NormalDist().inv_cdf(_CONFIDENCE)
    spread = z * math.sqrt(errors * (rows - errors) / rows + z**2 / 4)
    return (errors + z**2 / 2 + spread) / (rows + z**2)
