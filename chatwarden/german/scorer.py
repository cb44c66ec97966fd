"""The German model: n-grams first, and the network on whatever they leave open."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..labels import ABUSE, LABELS
from ..scoring import model_folder
from ..scoring.blend import Floats
from ..scoring.network import Network
from ..scoring.ngrams import NgramModel
from ..scoring.runtime import Device
from ..scoring.scores import EXPLAINED_FROM, Scores, Stance, rounded, score_in_pieces
from .heads import (
    CALL,
    CLASSES,
    COLUMNS,
    FIRSTS,
    HEADS,
    ORDER,
    SELF_HARM,
    VIOLENCE,
    to_probabilities,
)

# Posts are longer than chat, and nine in ten fit.
WINDOW = 400
LONGEST_SETTLED = 60
# From here on, abuse counts even inside criticism of politics.
_UNMISTAKABLE = 0.85


class Blend(msgspec.Struct, frozen=True):
    """A weighted sum of logits, with a weight for each output."""

    linear: list[float]
    network: list[float]
    bias: list[float]

    def logits(self, linear: Floats, network: Floats) -> Floats:
        return np.asarray(linear * self.linear + network * self.network + self.bias, linear.dtype)


class GermanManifest(model_folder.Manifest, frozen=True):
    blend: Blend
    # The n-grams settle a short text alone if each head's doubt is below its limit here.
    gate: list[float]
    encoder_config: dict[str, object]


def settles(gate: Sequence[float], linear: Floats, texts: Sequence[str]) -> NDArray[np.bool_]:
    is_short = np.fromiter(map(len, texts), np.intp, len(texts)) <= LONGEST_SETTLED
    return np.asarray(is_short & (1 - linear[:, FIRSTS] < gate).all(axis=1))


class GermanScorer:
    def __init__(self, folder: Path, device: Device = Device.CPU) -> None:
        self._manifest = model_folder.read_manifest(folder, GermanManifest)
        self.version = device.version_of(self._manifest.version)
        with model_folder.loading(folder):
            self._linear = NgramModel.load(folder / model_folder.LINEAR)
            self._network = Network(folder, device)
        self.device = self._network.device
        harmless = [float(each == classes[0]) for classes in HEADS.values() for each in classes]
        self._blank = self._scores(harmless, {})

    def score(self, texts: Sequence[str]) -> list[Scores]:
        """Score normalised texts, of any length."""
        return score_in_pieces(texts, WINDOW, self._score_pieces, self._blank)

    def _score_pieces(self, pieces: list[str]) -> list[Scores]:
        linear = self._linear.logits(pieces)
        probabilities = to_probabilities(linear)
        open_rows = np.flatnonzero(~settles(self._manifest.gate, probabilities, pieces))
        weights: dict[int, dict[int, float]] = {}
        if len(open_rows):
            output = self._network.run([pieces[row] for row in open_rows])
            blended = to_probabilities(
                self._manifest.blend.logits(linear[open_rows], output.logits)
            )
            probabilities[open_rows] = blended
            doubt = 1 - blended[:, FIRSTS].min(axis=1)
            for place in np.flatnonzero(doubt >= EXPLAINED_FROM).tolist():
                weights[int(open_rows[place])] = output.word_weights(place)
        rows = enumerate(rounded(probabilities))
        return [self._scores(values, weights.get(row, {})) for row, values in rows]

    def _scores(self, values: list[float], weights: dict[int, float]) -> Scores:
        self_harm, call, violence = (
            values[COLUMNS[head]][1] for head in (SELF_HARM, CALL, VIOLENCE)
        )
        stance = Stance(call, violence, min(call, violence), values[COLUMNS[ORDER]])
        classes = values[COLUMNS[CLASSES]]
        if stance.order_label == "criticism":
            classes = _as_criticism(classes)
        return Scores(classes, self_harm, weights, self.version, stance)


def _as_criticism(classes: list[float]) -> list[float]:
    """Anger at politics sounds like abuse to a model that learned both from the same networks."""
    *_, threat, extremism = classes
    if sum(classes[LABELS.index(label)] for label in ABUSE) >= _UNMISTAKABLE:
        return classes
    return [round(1 - threat - extremism, 4), 0.0, 0.0, 0.0, threat, extremism]
