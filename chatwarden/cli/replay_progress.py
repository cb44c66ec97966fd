"""A replay's progress, on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer
from rich.console import Console
from rich.live import Live

if TYPE_CHECKING:
    from chatwarden.worker.load import Trace


@contextmanager
def showing_progress() -> Iterator[Callable[["Trace"], None]]:
    """A line that changes on a terminal, and otherwise a line every five seconds."""
    is_terminal = sys.stderr.isatty()
    shown = time.monotonic()
    live = Live(console=Console(stderr=True), transient=True, auto_refresh=False)

    def show(trace: "Trace") -> None:
        nonlocal shown
        if time.monotonic() - shown < (0.25 if is_terminal else 5):
            return
        shown = time.monotonic()
        rate = trace.answered / trace.now()
        line = f"{len(trace.planned):,} sent, {trace.answered:,} answered, {rate:,.0f} a second"
        if is_terminal:
            live.start()
            live.update(line, refresh=True)
        else:
            typer.echo(line, err=True)

    try:
        yield show
    finally:
        live.stop()
