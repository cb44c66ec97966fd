"""ONNX Runtime, set up for many small runs."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

# From its import on, ONNX Runtime stores a device id and reports to Microsoft, unless told not to.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

Run = TypeVar("Run")

_FEWEST_RUNS_WORTH_THREADS = 3


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_session(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Whole runs side by side scale better than one run split over cores.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        graph,
        options,
        ["CPUExecutionProvider"],
        # On a CPU the fused kernel is five times slower than the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


def run_side_by_side(run_one: Callable[[Run], None], runs: Sequence[Run]) -> None:
    if len(runs) < _FEWEST_RUNS_WORTH_THREADS:
        for run in runs:
            run_one(run)
        return
    # A pool per call leaves no threads behind to break a caller that forks.
    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(run_one, runs))
