"""The German n-gram model, and the words that weigh in its eyes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chatwarden.german.heads import (
    CALL,
    CLASSES,
    COLUMNS,
    ORDER,
    OUTPUTS,
    VIOLENCE,
    to_probabilities,
)
from chatwarden.scoring.blend import Floats
from chatwarden.scoring.leave_one_out import CHANNELS, WORDS_LEFT_OUT, leave_one_out
from chatwarden.scoring.ngrams import NgramModel

from ..ngram_features import Tensors, as_tensors, fit_weights, tf_idf
from .posts import Post

_TEXTS_AT_ONCE = 1000
# At full strength, one insult would make a second one look weightless.
_SOFTENING = 1.5


def fit_linear(posts: Sequence[Post], bits: int, penalty: float) -> Tensors:
    features, idf = tf_idf([post.text for post in posts], bits)
    targets = np.array([post.target for post in posts])

    def loss(logits: Floats) -> tuple[float, NDArray[np.floating]]:
        probabilities = to_probabilities(logits)
        return -float((targets * np.log(probabilities + 1e-12)).sum()), probabilities - targets

    fitted = fit_weights(features, loss, OUTPUTS, penalty)
    return as_tensors(fitted[:-1], fitted[-1], idf)


def logits_of(linear: NgramModel, texts: Sequence[str]) -> Floats:
    starts = range(0, len(texts), _TEXTS_AT_ONCE)
    return np.vstack([linear.logits(texts[start : start + _TEXTS_AT_ONCE]) for start in starts])


def attributions(posts: Sequence[Post], linear: NgramModel) -> dict[str, Floats]:
    """For the network's token head to learn. A harmless text has no word to blame."""

    def guide(texts: Sequence[str]) -> Floats:
        scores = to_probabilities(logits_of(linear, texts) / _SOFTENING)
        toxic, violent, calling = (
            1 - scores[:, COLUMNS[head].start] for head in (CLASSES, VIOLENCE, CALL)
        )
        hostile = scores[:, COLUMNS[ORDER]][:, 2:].sum(axis=1)
        return np.column_stack(
            [np.maximum.reduce([toxic, violent, hostile]), violent, calling * violent, hostile]
        )

    short = [post for post in posts if post.text.count(" ") < WORDS_LEFT_OUT]
    harmful = [post.text for post in short if not post.is_plain]
    found = dict(zip(harmful, leave_one_out(harmful, guide)[1], strict=True)) if harmful else {}
    blank = {
        post.text: np.zeros((len(post.text.split()), CHANNELS), np.float32)
        for post in short
        if post.is_plain
    }
    return blank | {text: values for text, values in found.items() if values.any()}
