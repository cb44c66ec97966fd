"""The picture of which classes are taken for which."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay

from chatwarden.files import replacing
from chatwarden.labels import LABELS


def draw_confusion(truth: np.ndarray, answers: Mapping[str, np.ndarray], file: Path) -> None:
    """Each model's answers have a column for each seed. A row of the picture sums to one."""
    figure = Figure(figsize=(5.6 * len(answers), 5), layout="constrained")
    rows = np.bincount(truth, minlength=len(LABELS))
    for place, (title, by_seed) in enumerate(answers.items(), 1):
        axes = figure.add_subplot(1, len(answers), place, title=title)
        ConfusionMatrixDisplay.from_predictions(
            truth.repeat(by_seed.shape[1]),
            by_seed.ravel(),
            labels=range(len(LABELS)),
            display_labels=LABELS,
            normalize="true",
            values_format=".2f",
            xticks_rotation=40,
            cmap="Blues",
            colorbar=False,
            ax=axes,
        )
        axes.set_yticklabels([f"{label} ({n:,})" for label, n in zip(LABELS, rows, strict=True)])
    with replacing(file) as path:
        figure.savefig(path, format=file.suffix[1:], dpi=90)
