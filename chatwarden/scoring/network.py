"""Runs the exported TAGA network."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from .blend import Floats

# Enough to keep the arithmetic busy, and few enough to stay in a core's cache.
_TOKENS_PER_RUN = 384
_FEWEST_RUNS_WORTH_THREADS = 3


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
        options = onnxruntime.SessionOptions()
        # Whole runs side by side scale better than one run split over cores.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            ["CPUExecutionProvider"],
            # On a CPU the fused kernel is five times slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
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

        if len(runs) < _FEWEST_RUNS_WORTH_THREADS:
            for run in runs:
                run_one(run)
        else:
            # A pool per call leaves no threads behind to break a caller that forks.
            with ThreadPoolExecutor(usable_cores()) as pool:
                list(pool.map(run_one, runs))
        return output
