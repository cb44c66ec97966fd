"""What a model makes of a text, and how the scores of its pieces become one."""

from collections.abc import Callable, Sequence

import msgspec
import numpy as np

from ..labels import ORDER_LABELS
from .blend import Floats
from .phrases import lone_phrases
from .windows import split_into_pieces

# Below this toxicity nobody needs to know which words weighed.
EXPLAINED_FROM = 0.1
_DECIMALS = 4


class Stance(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """The German model's further findings. `order` follows `ORDER_LABELS`."""

    call: float
    violence: float
    # The lesser of those two, where they meet in one piece of the text.
    call_to_violence: float
    order: list[float]

    @property
    def order_label(self) -> str:
        return ORDER_LABELS[self.order.index(max(self.order))]


class Scores(msgspec.Struct, frozen=True, gc=False, array_like=True, omit_defaults=True):
    """`classes` follows `LABELS`. `word_weights` maps a word's place to its attribution."""

    classes: list[float]
    self_harm: float
    word_weights: dict[int, float]
    model: str
    stance: Stance | None = None


def rounded(probabilities: Floats) -> list[list[float]]:
    rows: list[list[float]] = probabilities.astype(np.float64).round(_DECIMALS).tolist()
    return rows


def score_in_pieces(
    texts: Sequence[str], window: int, score: Callable[[list[str]], list[Scores]], blank: Scores
) -> list[Scores]:
    """A text longer than the window gets the scores of its worst piece."""
    long = {
        text: sorted(split_into_pieces(text, window) + lone_phrases(text))
        for text in texts
        if len(text) > window
    }
    pieces = dict.fromkeys(text for text in texts if 0 < len(text) <= window)
    pieces.update((piece, None) for windows in long.values() for _, piece in windows)
    scored = dict(zip(pieces, score(list(pieces)), strict=True)) if pieces else {}
    scored[""] = blank
    for text, windows in long.items():
        scored[text] = merge(text, [(start, scored[piece]) for start, piece in windows])
    return [scored[text] for text in texts]


def merge(text: str, pieces: list[tuple[int, Scores]]) -> Scores:
    """Each piece comes with its offset in the text, in order."""
    worst = max((scores for _, scores in pieces), key=_gravity)
    stance = _gravest([scores.stance for _, scores in pieces if scores.stance])
    weights: dict[int, float] = {}
    first_word = counted_to = 0
    most = max(_concern(scores) for _, scores in pieces)
    for start, scores in pieces:
        first_word += text.count(" ", counted_to, start)
        counted_to = start
        if 2 * _concern(scores) >= most:
            for word, weight in scores.word_weights.items():
                weights[first_word + word] = max(weight, weights.get(first_word + word, 0))
    self_harm = max(scores.self_harm for _, scores in pieces)
    return Scores(worst.classes, self_harm, weights, worst.model, stance)


def _gravity(scores: Scores) -> float:
    """Rank pieces so that swearing cannot mask an insult, nor an insult a threat."""
    _, insult, other_offensive, hate, threat, extremism = scores.classes
    return 0.1 * other_offensive + insult + 1.1 * hate + 1.2 * (threat + extremism)


def _concern(scores: Scores) -> float:
    if not (stance := scores.stance):
        return _gravity(scores)
    return max(_gravity(scores), stance.call_to_violence, stance.order[-1])


def _gravest(stances: list[Stance]) -> Stance | None:
    if not stances:
        return None
    return Stance(
        max(each.call for each in stances),
        max(each.violence for each in stances),
        max(each.call_to_violence for each in stances),
        max((each.order for each in stances), key=lambda row: (row.index(max(row)), row[::-1])),
    )
