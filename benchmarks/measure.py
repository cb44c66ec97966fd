"""Timing a call or a command, and printing the results."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import psutil

from chatwarden.scoring.runtime import usable_cores
from chatwarden.training.metrics import markdown_table

# A child's peak memory starts at its parent's, so a small go-between starts the command.
_PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
COMMAND = str(Path(sys.executable).with_name("chatwarden"))


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True)))


def latency(call: Callable[[str], object], texts: Iterable[str]) -> str:
    times = [1000 * seconds(lambda: call(text)) for text in texts]  # noqa: B023
    return f"{np.median(times):.2f} ms / {np.quantile(times, 0.99):.2f} ms"


def cold_start(*arguments: str) -> str:
    def run() -> None:
        subprocess.run([COMMAND, *arguments], capture_output=True, check=True)

    return f"{np.median([seconds(run) for _ in range(7)]):.2f} s"


def scan_cost(file: Path, records: int, *options: str) -> str:
    started = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-c", _PEAK_OF_CHILD, COMMAND, "scan", os.fspath(file), *options]
    )
    megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return f"{records / (time.perf_counter() - started):,.0f} a second, peak {megabytes:.0f} MB"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print(markdown_table([header, *([*row, "", ""][: len(header)] for row in rows)]))
