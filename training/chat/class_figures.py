"""Figures for examples that have one sure class each, as GameTox's do."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from chatwarden.labels import ABUSE, LABELS, Label

from ..metrics import Figure, binary_f1, bootstrapped, macro_f1, share
from .contest import Flags
from .examples import Example


def class_figures(
    examples: Sequence[Example], answers: NDArray[np.intp], new: Flags, peer: Flags | None = None
) -> Iterator[Figure]:
    """`new` marks the examples whose text is not also a training row."""
    truth = np.array([LABELS.index(min(example.labels)) for example in examples])
    yield bootstrapped("binary F1", binary_f1, truth > 0, answers > 0, peer)
    yield bootstrapped("macro-F1", macro_f1, truth, answers)
    yield bootstrapped(
        "binary F1, texts not also trained on",
        binary_f1,
        truth[new] > 0,
        answers[new] > 0,
        None if peer is None else peer[new],
    )
    for index, label in enumerate(LABELS):
        measure = f"F1 of `{label}` ({(truth == index).sum():,} rows)"
        yield bootstrapped(measure, binary_f1, truth == index, answers == index)


def action_figures(
    examples: Sequence[Example], acted: Mapping[str, Flags], peer: Flags | None = None
) -> Iterator[Figure]:
    abuse = np.array([example.label in ABUSE for example in examples])
    harmless = np.array([example.label is Label.NON_TOXIC for example in examples])
    for preset, flags in acted.items():
        for name, rows in ("abuse", abuse), ("non-toxic", harmless):
            peer_hits = peer[rows] if peer is not None and preset == "standard" else None
            yield share(f"`{preset}`: {name} acted on", flags[rows], peer_hits)
