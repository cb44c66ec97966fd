"""Runs the exported TAGA network."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from .blend import Floats
from .runtime import open_session, run_side_by_side

# Enough to keep the arithmetic busy, and few enough to stay in a core's cache.
_TOKENS_PER_RUN = 384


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
    def __init__(self, graph: Path, tokenizer: Path) -> None:
        self._session = open_session(graph)
        self._outputs = self._session.get_outputs()[0].shape[1]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))

    def run(self, texts: Sequence[str]) -> NetworkOutput:
        encodings = [self._tokenizer.encode(text) for text in texts]
        output = NetworkOutput(encodings, self._outputs)
        rows_by_length = defaultdict(list)
        for row, encoding in enumerate(encodings):
            rows_by_length[padded_length(len(encoding))].append(row)
        runs = [
            (rows[start : start + size], length)
            for length, rows in rows_by_length.items()
            for size in [max(1, _TOKENS_PER_RUN // length)]
            for start in range(0, len(rows), size)
        ]

        def run_one(run: tuple[list[int], int]) -> None:
            rows, length = run
            token_ids = np.full((len(rows), length), -1, np.int64)
            for place, row in enumerate(rows):
                ids = encodings[row].ids
                token_ids[place, : len(ids)] = ids
            feed = {"token_ids": np.maximum(token_ids, 0), "mask": token_ids >= 0}
            output.logits[rows], attributions = self._session.run(None, feed)
            output.attributions.update(zip(rows, attributions, strict=True))

        run_side_by_side(run_one, runs)
        return output
