"""Detoxify's scores, cached on disk."""

import math
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from chatwarden.scoring.blend import Floats
from chatwarden.scoring.leave_one_out import FEATURES

from ..progress import track
from .detoxify import Detoxify

_BATCH_SIZE = 128


class Teacher:
    """Each score is saved as it is made, so a stopped job loses one batch at most."""

    def __init__(self, checkpoint: str, cache_dir: Path) -> None:
        self._checkpoint = checkpoint
        self._cache = cache_dir / f"scores-{re.sub(r'[^A-Za-z0-9]+', '-', checkpoint)}.sqlite"
        cache_dir.mkdir(parents=True, exist_ok=True)

    def scores(self, texts: Sequence[str]) -> Floats:
        with closing(sqlite3.connect(self._cache)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS scores (text TEXT PRIMARY KEY, features)")
            known = dict(cache.execute("SELECT text, features FROM scores"))
            if missing := sorted(set(texts) - known.keys()):
                detoxify = Detoxify(self._checkpoint, allow_bfloat16=True)
                batches = detoxify.score_batches(missing, _BATCH_SIZE)
                for rows, scores in track(
                    batches, "Teacher", math.ceil(len(missing) / _BATCH_SIZE)
                ):
                    fresh = {
                        missing[r]: each.tobytes() for r, each in zip(rows, scores, strict=True)
                    }
                    with cache:
                        cache.executemany("REPLACE INTO scores VALUES (?, ?)", fresh.items())
                    known.update(fresh)
        content = b"".join(known[text] for text in texts)
        return np.frombuffer(content, np.float32).reshape(-1, FEATURES)
