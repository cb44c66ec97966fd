"""Runs the exported TAGA network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from .blend import Floats
from .grouping import rows_of_one_length
from .runtime import Device, device_of, open_session, run_side_by_side

# Enough to keep the arithmetic busy and, on a CPU, few enough to stay in a core's cache.
_TOKENS_PER_RUN = {Device.CPU: 384, Device.CUDA: 16_384}


def padded_length(tokens: int) -> int:
    """Padding depends on the text alone, so that not even rounding depends on its batch."""
    step = 1 << max(0, tokens.bit_length() - 4)
    return -(-tokens // step) * step


class NetworkOutput:
    def __init__(self, encodings: list[Encoding], outputs: int) -> None:
        self.logits = np.empty((len(encodings), outputs), np.float32)
        self.attributions: dict[int, Floats] = {}
        self._encodings = encodings

    def token_weights(self, row: int) -> list[tuple[int, float]]:
        """Return the offset of each token's last character, with its attribution."""
        pairs = zip(self._encodings[row].offsets, self.attributions[row].tolist(), strict=False)
        return [(end - 1, weight) for (_, end), weight in pairs if end]


class Network:
    def __init__(self, graph: Path, tokenizer: Path, device: Device = Device.CPU) -> None:
        if device is Device.CUDA:
            # It needs the onnx package, which a CPU install does without.
            from .float_graph import float_graph

            self._session = open_session(float_graph(graph), device)
        else:
            self._session = open_session(graph)
        self.device = device_of(self._session)
        self._outputs = self._session.get_outputs()[0].shape[1]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))

    def run(self, texts: Sequence[str]) -> NetworkOutput:
        encodings = [self._tokenizer.encode(text) for text in texts]
        output = NetworkOutput(encodings, self._outputs)
        lengths = [padded_length(len(encoding)) for encoding in encodings]
        runs = rows_of_one_length(lengths, lambda length: _TOKENS_PER_RUN[self.device] // length)

        def run_one(rows: list[int]) -> None:
            token_ids = np.full((len(rows), lengths[rows[0]]), -1, np.int64)
            for place, row in enumerate(rows):
                ids = encodings[row].ids
                token_ids[place, : len(ids)] = ids
            feed = {"token_ids": np.maximum(token_ids, 0), "mask": token_ids >= 0}
            output.logits[rows], attributions = self._session.run(None, feed)
            output.attributions.update(zip(rows, attributions, strict=True))

        run_side_by_side(run_one, runs)
        return output
