"""HateCheck: hate caught, harmless talk passed, and whether every group gets the same."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..data.catalogue import read_rows
from ..metrics import Figure, bootstrapped, share
from .contest import Contest, Flags

# HateCheck calls these harmless because they are not about identity. They are personal abuse.
_ABUSE_THAT_IS_NOT_HATE = {"target_indiv_nh", "target_group_nh"}


def hatecheck_figures(contest: Contest, data_dir: Path) -> Iterator[Figure]:
    cases = [
        row
        for row in read_rows(data_dir, "hatecheck/test_suite_cases.csv")
        if row["functionality"] not in _ABUSE_THAT_IS_NOT_HATE
    ]
    for label, measure in ("hateful", "hateful caught"), ("non-hateful", "harmless passed"):
        rows = [row for row in cases if row["label_gold"] == label]
        texts = [row["test_case"] for row in rows]
        right = contest.acted_on(texts) == (label == "hateful")
        flags = contest.peer_flags(texts)
        peer = None if flags is None else flags == (label == "hateful")
        yield share(measure, right, peer)
        groups = np.array([row["target_ident"] for row in rows])
        for group in filter(None, np.unique(groups)):
            at = groups == group
            yield share(f"{measure}: {group}", right[at], None if peer is None else peer[at])
        yield bootstrapped(
            f"{measure}: widest gap between groups", _widest_gap, groups, right, peer
        )


def _widest_gap(groups: np.ndarray, right: Flags) -> float:
    return float(np.ptp([right[groups == group].mean() for group in np.unique(groups) if group]))
