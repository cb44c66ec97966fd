"""A quick guess at which texts are worth scoring."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from . import model_folder
from .blend import to_probabilities
from .ngrams import NgramModel


class Screen:
    """The linear model alone. It runs in process, wherever the scorer does."""

    def __init__(self, folder: Path) -> None:
        with model_folder.loading(folder):
            self._linear = NgramModel.load(folder / model_folder.LINEAR)

    def suspicion(self, texts: Sequence[str]) -> list[float]:
        """How much each normalised text looks like abuse or like talk of self-harm."""
        non_toxic, _, swearing, *_, self_harm = to_probabilities(self._linear.logits(texts)).T
        suspicion: list[float] = np.maximum(1 - non_toxic - swearing, self_harm).tolist()
        return suspicion
