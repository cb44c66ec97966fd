"""The chat scorer: the linear model first, the network on whatever that leaves open."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from . import model_folder
from .blend import to_probabilities
from .guided_network import GuidedNetwork
from .network import Network
from .ngrams import NgramModel
from .runtime import Device
from .scores import EXPLAINED_FROM, Scores, rounded, score_in_pieces
from .windows import WINDOW


class ChatScorer:
    def __init__(self, folder: Path, device: Device = Device.CPU) -> None:
        self._manifest = model_folder.read_manifest(folder, model_folder.ChatManifest)
        self.version = device.version_of(self._manifest.version)
        with model_folder.loading(folder):
            self._linear = NgramModel.load(folder / model_folder.LINEAR)
            guides = self._manifest.guides
            self._network = (
                GuidedNetwork(folder, guides, device) if guides else Network(folder, device)
            )
        self.device = self._network.device

    def score(self, texts: Sequence[str]) -> list[Scores]:
        """Score normalised texts, of any length."""
        blank = Scores([1.0, 0.0, 0.0, 0.0, 0.0, 0.0], 0.0, {}, self.version)
        return score_in_pieces(texts, WINDOW, self._score_pieces, blank)

    def _score_pieces(self, pieces: list[str]) -> list[Scores]:
        lengths = np.fromiter(map(len, pieces), np.intp, len(pieces))
        linear = self._linear.logits(pieces)
        probabilities = to_probabilities(linear)
        open_rows = np.flatnonzero(~self._manifest.gate.settles(probabilities, lengths))
        weights: dict[int, dict[int, float]] = {}
        if len(open_rows):
            output = self._network.run([pieces[row] for row in open_rows])
            blended = to_probabilities(
                self._manifest.blend.logits(linear[open_rows], output.logits, lengths[open_rows])
            )
            probabilities[open_rows] = blended
            for place in np.flatnonzero(1 - blended[:, 0] >= EXPLAINED_FROM).tolist():
                weights[int(open_rows[place])] = output.word_weights(place)
        return [
            Scores(values[:-1], values[-1], weights.get(row, {}), self.version)
            for row, values in enumerate(rounded(probabilities))
        ]
