"""From the weights of normalised words to spans of the text as sent."""

from collections.abc import Mapping

from .text import Normalised
from .verdicts import Span

# Relative, since leaving out one of two insults barely moves the teacher's score.
_SHARE_OF_HEAVIEST = 0.35


def heaviest(word_weights: Mapping[int, float]) -> dict[int, float]:
    floor = _SHARE_OF_HEAVIEST * max(word_weights.values(), default=0)
    return {word: weight for word, weight in word_weights.items() if weight >= floor}


def to_spans(normalised: Normalised, word_weights: Mapping[int, float]) -> tuple[Span, ...]:
    """Return spans in order. Words that share written characters share a span."""
    offsets = normalised.word_offsets()
    spans: list[Span] = []
    for word in sorted(word_weights):
        (start, end), weight = offsets[word], round(word_weights[word], 3)
        if spans and start < spans[-1].end:
            last = spans.pop()
            start, end, weight = last.start, max(end, last.end), max(weight, last.weight)
        spans.append(Span(start, end, weight))
    return tuple(spans)
