"""The TAGA paper's attributions: how far Detoxify's scores drop when a word is left out."""

from collections.abc import Callable, Sequence

import numpy as np

from .blend import Floats

# Detoxify's outputs. The first four are the channels: toxicity, threat, insult, identity attack.
FEATURES = 7
CHANNELS = 4
TOXICITY_FLOOR = 0.15
WORDS_LEFT_OUT = 30

# Gives a row of `FEATURES` scores for each text.
Guide = Callable[[Sequence[str]], Floats]


def leave_one_out(texts: Sequence[str], guide: Guide) -> tuple[Floats, list[Floats]]:
    """Return each text's scores, and for each text a row of `CHANNELS` for each word."""
    whole = guide(texts)
    toxic = np.flatnonzero(whole[:, 0] > TOXICITY_FLOOR).tolist()
    shortened = {row: _without_each_word(texts[row]) for row in toxic}
    distinct = list(dict.fromkeys(rest for rests in shortened.values() for rest in rests))
    partial = dict(zip(distinct, guide(distinct), strict=True)) if distinct else {}
    attributions = [np.zeros((len(text.split()), CHANNELS), np.float32) for text in texts]
    for row, rests in shortened.items():
        for word, rest in enumerate(rests):
            attributions[row][word] = np.maximum(0, whole[row] - partial[rest])[:CHANNELS]
    return whole, attributions


def guidance(texts: Sequence[str], guides: Sequence[Guide]) -> tuple[Floats, list[Floats]]:
    """Return both guides' scores side by side, and the first one's attributions."""
    first, second = guides
    scores, attributions = leave_one_out(texts, first)
    return np.hstack([scores, scores if second == first else second(texts)]), attributions


def by_token(text: str, offsets: Sequence[tuple[int, int]], by_word: Floats) -> Floats:
    """Each token takes its word's row. A token that stands for no text takes zeros."""
    rows = np.zeros((len(offsets), CHANNELS), np.float32)
    for token, (_, end) in enumerate(offsets):
        if end:
            rows[token] = by_word[text.count(" ", 0, end)]
    return rows


def _without_each_word(text: str) -> list[str]:
    words = text.split()
    return [
        " ".join(words[:left_out] + words[left_out + 1 :])
        for left_out in range(min(len(words), WORDS_LEFT_OUT))
    ]
