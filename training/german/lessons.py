"""What the student learns from: pieces of text, each with the joint model's answer."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from chatwarden.german.heads import HEADS, to_probabilities, within_heads
from chatwarden.german.scorer import WINDOW
from chatwarden.scoring.blend import Floats
from chatwarden.scoring.windows import split_into_pieces, split_into_windows
from chatwarden.text import normalise

from ..data.written import WRITTEN
from .posts import Post, possible
from .sources import ENGLISH
from .tasks import GERMEVAL_2025

_MOST_WINDOWS = 3
_SHORTEST_SENTENCE = 15
# The labels count as much as the teacher.
_TEACHER_SHARE = 0.5


def pieces_of(posts: Sequence[Post]) -> Iterator[Post]:
    """Windows of long posts, and sentences of those with a signal, for the teacher to label."""
    for post in posts:
        pieces = [piece for _, piece in split_into_windows(post.text, WINDOW)[:_MOST_WINDOWS]]
        if len(pieces) == 1:
            yield post
        if not post.is_plain and post.source == GERMEVAL_2025:
            pieces += [piece for _, piece in split_into_pieces(post.text, WINDOW)]
        plain = {head: labels for head, labels in post.labels.items() if labels == {HEADS[head][0]}}
        for piece in list(dict.fromkeys(pieces))[: 2 * _MOST_WINDOWS]:
            if _SHORTEST_SENTENCE <= len(piece) < len(post.text.strip()):
                yield replace(post, text=piece, labels=plain)


def needs_teacher(post: Post) -> bool:
    """A model-written row has a label for every head."""
    return post.source not in {WRITTEN, ENGLISH}


def taught(posts: Sequence[Post], teacher: dict[str, Floats]) -> list[Post]:
    """The posts as the engine would see them, with a target for every head."""
    allowed = possible(posts)
    nothing = np.zeros(allowed.shape[1], np.float32)
    is_taught = np.array([[needs_teacher(post)] for post in posts])
    guess = to_probabilities(
        np.array([teacher.get(post.text, nothing) for post in posts]) * is_taught
    )
    labelled = (guess + 1e-6) * allowed
    labelled /= within_heads(np.add, labelled)
    targets = (labelled + _TEACHER_SHARE * is_taught * (guess - labelled)).astype(np.float32)
    return [
        replace(post, text=text, target=target)
        for post, target in zip(posts, targets, strict=True)
        if (text := normalise(post.text).text)
    ]
