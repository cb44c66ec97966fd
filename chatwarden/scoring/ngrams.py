"""A linear model over hashed character n-grams, computed for a whole batch at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

_LONGEST = 6
_SHORTEST = 2
_MULTIPLIER = np.uint32(0x9E3779B1)
_END = " " + "\0" * (_LONGEST - 1)
_ORDERS = _LONGEST - _SHORTEST + 1


def hash_ngrams(texts: Sequence[str], bits: int) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """Return the bucket of each n-gram, shaped (order, position), and each text's first position.

    No n-gram reaches from one text into the next.
    """
    joined = " " + f"{_END} ".join(texts) + _END
    codes = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    positions = np.flatnonzero(codes)
    buckets = np.empty((_ORDERS, len(positions)), np.uint32)
    hashes = np.zeros(len(codes) - _LONGEST + 1, np.uint32)
    for length in range(1, _LONGEST + 1):
        hashes = (hashes ^ (hashes >> 15) ^ codes[length - 1 :][: len(hashes)]) * _MULTIPLIER
        if length >= _SHORTEST:
            buckets[length - _SHORTEST] = hashes[positions] >> (32 - bits)
    sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 2
    return buckets, np.cumsum(sizes) - sizes


class NgramModel:
    """Each row of `table` is a bucket's weights times its idf, then the idf squared."""

    def __init__(self, table: NDArray[np.floating], bias: NDArray[np.floating]) -> None:
        self._table = table.astype(np.float32)
        self._bias = bias.astype(np.float32)
        self._bits = len(table).bit_length() - 1

    @classmethod
    def load(cls, file: Path) -> Self:
        return cls(**load_file(file))

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        buckets, starts = hash_ngrams(texts, self._bits)
        by_position = self._table.take(buckets[0], axis=0)
        for order in buckets[1:]:
            by_position += self._table.take(order, axis=0)
        sums = np.add.reduceat(by_position, starts)
        return np.asarray(sums[:, :-1] / np.sqrt(sums[:, -1:]) + self._bias, np.float32)
