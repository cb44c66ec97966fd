"""Leave-one-out attributions from Detoxify, with its scores cached on disk."""

import math
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..progress import track
from .detoxify import CHANNELS, Detoxify

TOXICITY_FLOOR = 0.15
WORDS_LEFT_OUT = 30
_BATCH_SIZE = 128


class Teacher:
    """Each score is saved as it is made, so a stopped job loses one batch at most."""

    def __init__(self, checkpoint: str, cache_dir: Path) -> None:
        self._checkpoint = checkpoint
        self._cache = cache_dir / f"teacher-{re.sub(r'[^A-Za-z0-9]+', '-', checkpoint)}.sqlite"
        cache_dir.mkdir(parents=True, exist_ok=True)

    def attributions(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """Return, for each text, how much each channel drops without each word."""
        whole = self._scores(texts)
        shortened = {
            text: _without_each_word(text) for text in texts if whole[text][0] > TOXICITY_FLOOR
        }
        partial = self._scores(rest for rests in shortened.values() for rest in rests)
        results = []
        for text in texts:
            values = np.zeros((len(text.split()), CHANNELS), np.float32)
            for word, rest in enumerate(shortened.get(text, ())):
                values[word] = np.maximum(0, whole[text] - partial[rest])
            results.append(values)
        return results

    def _scores(self, texts: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        with closing(sqlite3.connect(self._cache)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS scores (text TEXT PRIMARY KEY, channels)")
            known = {
                text: np.frombuffer(channels, np.float32)
                for text, channels in cache.execute("SELECT text, channels FROM scores")
            }
            missing = sorted(set(texts) - known.keys())
            if not missing:
                return known
            detoxify = Detoxify(self._checkpoint, allow_bfloat16=True)
            batches = detoxify.score_batches(missing, _BATCH_SIZE)
            for rows, scores in track(batches, "Teacher", math.ceil(len(missing) / _BATCH_SIZE)):
                fresh = {missing[row]: score for row, score in zip(rows, scores, strict=True)}
                with cache:
                    cache.executemany(
                        "INSERT OR REPLACE INTO scores VALUES (?, ?)",
                        [(text, score.tobytes()) for text, score in fresh.items()],
                    )
                known.update(fresh)
        return known


def _without_each_word(text: str) -> list[str]:
    words = text.split()
    return [
        " ".join(words[:left_out] + words[left_out + 1 :])
        for left_out in range(min(len(words), WORDS_LEFT_OUT))
    ]
