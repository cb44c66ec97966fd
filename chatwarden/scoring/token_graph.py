"""Runs an exported graph on texts, with its tokenizer."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from .blend import Floats
from .grouping import rows_of_one_length
from .runtime import Device, device_of, open_session, run_side_by_side

# Enough to keep the arithmetic busy and, on a CPU, few enough to stay in a core's cache.
_TOKENS_PER_RUN = {Device.CPU: 512, Device.CUDA: 16_384}

# Given some rows and their padded length, the graph's inputs beyond the tokens.
MoreInputs = Callable[[list[int], int], dict[str, Floats]]


def padded_length(tokens: int) -> int:
    """Padding depends on the text alone, so that not even rounding depends on its batch.

    The steps are wide: the network skips padding, and each further run has a fixed cost.
    """
    step = 8 if tokens <= 16 else 16
    return -(-tokens // step) * step


class TokenGraph:
    def __init__(self, graph: Path, tokenizer: Path, device: Device = Device.CPU) -> None:
        if device is Device.CUDA:
            # It needs the onnx package, which a CPU install does without.
            from .float_graph import float_graph

            self._session = open_session(float_graph(graph), device)
        else:
            self._session = open_session(graph)
        self.device = device_of(self._session)
        self._width = self._session.get_outputs()[0].shape[1]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        return [self._tokenizer.encode(text) for text in texts]

    def run(
        self, encodings: Sequence[Encoding], more_inputs: MoreInputs | None = None
    ) -> tuple[Floats, dict[int, Floats]]:
        """Return a row for each text and, if the graph has a second output, each text's share."""
        by_text = np.empty((len(encodings), self._width), np.float32)
        by_token: dict[int, Floats] = {}
        lengths = [padded_length(len(encoding)) for encoding in encodings]

        def run_one(rows: list[int]) -> None:
            length = lengths[rows[0]]
            token_ids = np.full((len(rows), length), -1, np.int64)
            for place, row in enumerate(rows):
                ids = encodings[row].ids
                token_ids[place, : len(ids)] = ids
            feed: dict[str, NDArray[Any]] = {
                "token_ids": np.maximum(token_ids, 0),
                "mask": token_ids >= 0,
            }
            if more_inputs:
                feed |= more_inputs(rows, length)
            by_text[rows], *second = self._session.run(None, feed)
            if second:
                by_token.update(zip(rows, second[0], strict=True))

        most_tokens = _TOKENS_PER_RUN[self.device]
        run_side_by_side(run_one, rows_of_one_length(lengths, lambda length: most_tokens // length))
        return by_text, by_token
