"""ONNX Runtime, set up for many small runs."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

# From its import on, ONNX Runtime stores a device id and reports to Microsoft, unless told not to.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

Run = TypeVar("Run")

_FEWEST_RUNS_WORTH_THREADS = 3


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"

    def version_of(self, model: str) -> str:
        """The float graph's scores differ a little from those of the int8 one."""
        return model if self is Device.CPU else f"{model}-float"


_CPU = "CPUExecutionProvider"
_CUDA = "CUDAExecutionProvider"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_session(graph: Path | bytes, device: Device = Device.CPU) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Whole runs side by side scale better than one run split over cores.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    if device is Device.CUDA:
        # TF32 rounds so coarsely that a score would depend on its batch.
        return onnxruntime.InferenceSession(graph, options, [(_CUDA, {"use_tf32": 0}), _CPU])
    # On a CPU the fused kernel is five times slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        graph, options, [_CPU], disabled_optimizers=["SkipLayerNormFusion"]
    )


def device_of(session: onnxruntime.InferenceSession) -> Device:
    """ONNX Runtime falls back to the CPU without an error, so only the session knows."""
    return Device.CUDA if _CUDA in session.get_providers() else Device.CPU


def run_side_by_side(run_one: Callable[[Run], None], runs: Sequence[Run]) -> None:
    if len(runs) < _FEWEST_RUNS_WORTH_THREADS:
        for run in runs:
            run_one(run)
        return
    # A pool per call leaves no threads behind to break a caller that forks.
    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(run_one, runs))
