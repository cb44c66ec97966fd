"""Runs the exported TAGA network, which predicts its own attributions."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from . import model_folder
from .blend import Floats
from .runtime import Device
from .token_graph import TokenGraph


class NetworkOutput(NamedTuple):
    logits: Floats
    # For a row, each word's place and attribution. Few rows are asked about.
    word_weights: Callable[[int], dict[int, float]]


class Network:
    def __init__(self, folder: Path, device: Device = Device.CPU) -> None:
        self._graph = TokenGraph(
            folder / model_folder.NETWORK, folder / model_folder.TOKENIZER, device
        )
        self.device = self._graph.device

    def run(self, texts: Sequence[str]) -> NetworkOutput:
        encodings = self._graph.encode(texts)
        logits, attributions = self._graph.run(encodings)

        def word_weights(row: int) -> dict[int, float]:
            weights: dict[int, float] = {}
            tokens = zip(encodings[row].offsets, attributions[row].tolist(), strict=False)
            for (_, end), weight in tokens:
                if end:
                    word = texts[row].count(" ", 0, end)
                    weights[word] = max(weight, weights.get(word, 0))
            return weights

        return NetworkOutput(logits, word_weights)
