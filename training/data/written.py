"""The model-written text that ships in this package."""

import zlib
from collections.abc import Iterator
from importlib.resources import files
from typing import Literal, NamedTuple

WRITTEN = "written"
FOLDER = files("chatwarden.training") / WRITTEN

Half = Literal["validation", "test"]


class WrittenLine(NamedTuple):
    group: str
    label: str
    text: str


def read_written(folder: str) -> Iterator[WrittenLine]:
    for file in sorted((FOLDER / folder).iterdir(), key=str):
        for line in file.read_text(encoding="utf-8").splitlines():
            yield WrittenLine(file.name.removesuffix(".tsv"), *line.split("\t"))


def half_of(held_out_text: str) -> Half:
    """Held-out text is never trained on. One half calibrates, and the other measures."""
    return "test" if zlib.crc32(held_out_text.encode()) % 2 else "validation"
