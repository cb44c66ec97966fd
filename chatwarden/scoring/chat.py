"""The chat scorer: the linear model first, the network on whatever that leaves open."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from . import model_folder
from .blend import Floats, to_probabilities
from .guided_network import GuidedNetwork
from .network import Network
from .ngrams import NgramModel
from .runtime import Device
from .windows import WINDOW, split_into_pieces

# Below this toxicity nobody needs to know which words weighed.
_EXPLAINED_FROM = 0.1
_DECIMALS = 4


class Scores(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """`classes` follows `LABELS`. `word_weights` maps a word's place to its attribution."""

    classes: list[float]
    self_harm: float
    word_weights: dict[int, float]
    model: str


class ChatScorer:
    def __init__(self, folder: Path, device: Device = Device.CPU) -> None:
        self._manifest = model_folder.read_manifest(folder, model_folder.ChatManifest)
        # The float graph's scores differ a little from those of the int8 one.
        self.version = self._manifest.version + ("" if device is Device.CPU else "-float")
        with model_folder.loading(folder):
            self._linear = NgramModel.load(folder / model_folder.LINEAR)
            guides = self._manifest.guides
            self._network = (
                GuidedNetwork(folder, guides, device) if guides else Network(folder, device)
            )
        self.device = self._network.device

    def score(self, texts: Sequence[str]) -> list[Scores]:
        """Score normalised texts. A long one gets the scores of its worst piece."""
        long = {text: sorted(split_into_pieces(text)) for text in texts if len(text) > WINDOW}
        pieces = dict.fromkeys(text for text in texts if 0 < len(text) <= WINDOW)
        pieces.update((piece, None) for windows in long.values() for _, piece in windows)
        scored = dict(zip(pieces, self._score_pieces(list(pieces)), strict=True))
        scored[""] = Scores([1.0, 0.0, 0.0, 0.0, 0.0, 0.0], 0.0, {}, self.version)
        for text, windows in long.items():
            scored[text] = _merge(text, [(start, scored[piece]) for start, piece in windows])
        return [scored[text] for text in texts]

    def _score_pieces(self, pieces: list[str]) -> list[Scores]:
        if not pieces:
            return []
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
            for place in np.flatnonzero(1 - blended[:, 0] >= _EXPLAINED_FROM).tolist():
                weights[int(open_rows[place])] = output.word_weights(place)
        return [
            Scores(values[:-1], values[-1], weights.get(row, {}), self.version)
            for row, values in enumerate(_rounded(probabilities))
        ]


def _rounded(probabilities: Floats) -> list[list[float]]:
    rounded: list[list[float]] = probabilities.astype(np.float64).round(_DECIMALS).tolist()
    return rounded


def _merge(text: str, windows: list[tuple[int, Scores]]) -> Scores:
    worst = max((scores for _, scores in windows), key=_gravity)
    weights: dict[int, float] = {}
    first_word = counted_to = 0
    for start, scores in windows:
        first_word += text.count(" ", counted_to, start)
        counted_to = start
        if 2 * _gravity(scores) >= _gravity(worst):
            for word, weight in scores.word_weights.items():
                weights[first_word + word] = max(weight, weights.get(first_word + word, 0))
    self_harm = max(scores.self_harm for _, scores in windows)
    return Scores(worst.classes, self_harm, weights, worst.model)


def _gravity(scores: Scores) -> float:
    """Rank windows so that swearing cannot mask an insult, nor an insult a threat."""
    _, insult, other_offensive, hate, threat, extremism = scores.classes
    return 0.1 * other_offensive + insult + 1.1 * hate + 1.2 * (threat + extremism)
