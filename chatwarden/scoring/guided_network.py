"""Runs TAGA as the paper has it, with Detoxify's passes for every message and word."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from . import model_folder
from .blend import Floats
from .leave_one_out import CHANNELS, Guide, by_token, guidance
from .network import NetworkOutput
from .runtime import Device
from .token_graph import TokenGraph


class GuidedNetwork:
    def __init__(self, folder: Path, guides: Sequence[str], device: Device = Device.CPU) -> None:
        self._graph = TokenGraph(
            folder / model_folder.NETWORK, folder / model_folder.TOKENIZER, device
        )
        self.device = self._graph.device
        opened = {name: _open_guide(folder, name, device) for name in set(guides)}
        self._guides = [opened[name] for name in guides]

    def run(self, texts: Sequence[str]) -> NetworkOutput:
        features, attributions = guidance(texts, self._guides)
        encodings = self._graph.encode(texts)

        def more_inputs(rows: list[int], length: int) -> dict[str, Floats]:
            padded = np.zeros((len(rows), length, CHANNELS), np.float32)
            for place, row in enumerate(rows):
                values = by_token(texts[row], encodings[row].offsets, attributions[row])
                padded[place, : len(values)] = values
            return {"guidance": padded, "features": features[rows]}

        def word_weights(row: int) -> dict[int, float]:
            return dict(enumerate(attributions[row].sum(axis=1).clip(max=1).tolist()))

        return NetworkOutput(self._graph.run(encodings, more_inputs)[0], word_weights)


def _open_guide(folder: Path, name: str, device: Device) -> Guide:
    graph = TokenGraph(*model_folder.guide_files(folder, name), device)
    return lambda texts: graph.run(graph.encode(texts))[0]
