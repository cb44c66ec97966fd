"""Rows of one length run together, so that no row is padded for another's sake."""

from collections import defaultdict
from collections.abc import Callable, Iterable


def rows_of_one_length(lengths: Iterable[int], most_rows: Callable[[int], int]) -> list[list[int]]:
    """`most_rows` gives the largest group for a length."""
    by_length = defaultdict(list)
    for row, length in enumerate(lengths):
        by_length[length].append(row)
    return [
        rows[start : start + size]
        for length, rows in by_length.items()
        for size in [max(1, most_rows(length))]
        for start in range(0, len(rows), size)
    ]
