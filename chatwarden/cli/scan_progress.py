"""A scan's progress bar, on stderr when that is a terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, Self

from rich.console import Console
from rich.progress import Progress


class ScanProgress:
    def __init__(self, stream: BinaryIO) -> None:
        self._file = stream if stream.seekable() else None
        self._bar = Progress(
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not sys.stderr.isatty() or stream.isatty(),
        )
        size = os.fstat(stream.fileno()).st_size if self._file else None
        self._task = self._bar.add_task("Reading", total=size)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _stop(self) -> None:
        if not self._bar.disable:
            self._bar.stop()

    @contextmanager
    def hidden(self, judged: int) -> Iterator[None]:
        """Take the bar away while results are written, then show how far the scan is."""
        self._stop()
        yield
        position = self._file.tell() if self._file else None
        self._bar.update(self._task, description=f"{judged:,} judged", completed=position)
        self._bar.start()
