"""A labelled German text, the paper's preprocessing, and splits that share no text."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from chatwarden.german.heads import FIRSTS, HEADS
from chatwarden.scoring.blend import Floats

Split = Literal["train", "validation", "test"]

_URL = re.compile(r"(?:https?://|www\.)\S*")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_HELD_OUT_TENTHS: dict[int, Split] = {0: "test", 1: "test", 2: "validation"}
_SURELY_PLAIN = 0.6


class Post(msgspec.Struct, frozen=True):
    text: str
    # For each head, the classes that the text may have. A head that is left out is unknown.
    labels: dict[str, frozenset[str]]
    source: str
    split: Split
    group: str = ""
    # What the student is to answer, once the teacher has read it.
    target: Floats | None = None

    def has(self, head: str, label: str) -> bool:
        return self.labels.get(head) == frozenset({label})

    @property
    def is_plain(self) -> bool:
        if self.target is not None:
            return bool(self.target[FIRSTS].min() > _SURELY_PLAIN)
        return all(HEADS[head][0] in labels for head, labels in self.labels.items())


def possible(posts: Sequence[Post]) -> NDArray[np.bool_]:
    """A column for each class of each head."""
    return np.array(
        [
            [each in post.labels.get(head, HEADS[head]) for head in HEADS for each in HEADS[head]]
            for post in posts
        ]
    )


def preprocess(text: str) -> str:
    """Letter case and the data's own marks, such as [@POL], stay."""
    return _EMAIL.sub("[@EMAIL]", _URL.sub("[@URL]", text))


def fingerprint(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def split_of(text: str) -> Split:
    """By the text alone, so that a text is on the same side in every task."""
    return _HELD_OUT_TENTHS.get(zlib.crc32(fingerprint(text).encode()) % 10, "train")


def without_repeats(posts: Iterable[Post], seen: Iterable[Post]) -> list[Post]:
    known = {fingerprint(post.text) for post in seen}
    return [post for post in posts if fingerprint(post.text) not in known]


def of_split(posts: Iterable[Post], split: Split) -> list[Post]:
    return [post for post in posts if post.split == split]
