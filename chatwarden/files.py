"""Writing files so that none is ever left half written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, which becomes `path` only once it is whole."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Name a file.")
    # A link stays a link.
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    # What a killed run left may be readable by others.
    partial.unlink(missing_ok=True)
    try:
        yield partial
        # Otherwise a power cut could leave the new name on content that never reached the disk.
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
