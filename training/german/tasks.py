"""The three tasks of GermEval 2025."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from chatwarden.german.heads import CALL, HEADS, ORDER, VIOLENCE

from ..data.catalogue import read_rows
from .posts import Post, Split, of_split, preprocess, split_of, without_repeats

GERMEVAL_2025 = "germeval2025"

Task = Literal["c2a", "dbo", "vio"]
TASKS: dict[Task, str] = {"c2a": CALL, "dbo": ORDER, "vio": VIOLENCE}

_ANSWERS = {"FALSE": "no", "TRUE": "yes"}


def read_task(task: Task, data_dir: Path) -> dict[Split, list[Post]]:
    """A repeated text counts once, with its commonest label."""
    votes: dict[tuple[str, Split], Counter[str]] = defaultdict(Counter)
    for row in read_rows(data_dir, f"{GERMEVAL_2025}/{task}_train.csv", ";"):
        text, label = row["description"], row[task.upper()]
        votes[preprocess(text), split_of(text)][_ANSWERS.get(label, label)] += 1
    posts = [
        Post(text, {TASKS[task]: frozenset({labels.most_common(1)[0][0]})}, GERMEVAL_2025, split)
        for (text, split), labels in votes.items()
    ]
    # Texts that differed in a link alone are the same after preprocessing.
    train = of_split(posts, "train")
    return {
        "train": train,
        "validation": without_repeats(of_split(posts, "validation"), train),
        "test": without_repeats(of_split(posts, "test"), train),
    }


def truth(posts: Sequence[Post], head: str) -> NDArray[np.intp]:
    return np.array([HEADS[head].index(min(post.labels[head])) for post in posts])
