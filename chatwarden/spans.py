"""From the weights of normalised words to spans of the text as sent."""

from collections.abc import Iterable, Mapping
from operator import attrgetter

from .text import Normalised
from .verdicts import Span

# Relative, since leaving out one of two insults barely moves the teacher's score.
_SHARE_OF_HEAVIEST = 0.35


def heaviest(word_weights: Mapping[int, float]) -> dict[int, float]:
    floor = _SHARE_OF_HEAVIEST * max(word_weights.values(), default=0)
    return {word: weight for word, weight in word_weights.items() if weight >= floor}


def to_spans(normalised: Normalised, word_weights: Mapping[int, float]) -> tuple[Span, ...]:
    offsets = normalised.word_offsets()
    return merged(Span(*offsets[word], round(weight, 3)) for word, weight in word_weights.items())


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Return the spans in order, with those that overlap as one."""
    kept: list[Span] = []
    for span in sorted(spans, key=attrgetter("start")):
        if kept and span.start < kept[-1].end:
            last = kept.pop()
            kept.append(Span(last.start, max(span.end, last.end), max(span.weight, last.weight)))
        else:
            kept.append(span)
    return tuple(kept)
