"""Progress bars for long jobs, on stderr."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

import structlog
from rich import progress
from rich.console import Console

Item = TypeVar("Item")

_SECONDS_BETWEEN_LOG_LINES = 30


def track(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    """Yield the items under a bar; a log file gets a line now and then instead."""
    console = Console(stderr=True)
    if console.is_terminal:
        yield from progress.track(items, description, total=total, console=console)
        return
    logged_at = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - logged_at > _SECONDS_BETWEEN_LOG_LINES:
            structlog.get_logger().info(description, done=done, total=total)
            logged_at = time.monotonic()
        yield item
