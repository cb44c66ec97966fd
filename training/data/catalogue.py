"""The public data sets: who made them, under what licence, and their files on disk."""

import csv
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

import msgspec

from ..errors import TrainingError


class PinnedFile(msgspec.Struct, frozen=True):
    name: str
    repo: str
    commit: str
    path: str
    sha256: str


class DataSet(msgspec.Struct, frozen=True):
    credit: str
    licence: str
    files: tuple[PinnedFile, ...]


@cache
def catalogue() -> dict[str, DataSet]:
    content = (files(__package__) / "catalogue.toml").read_bytes()
    return msgspec.toml.decode(content, type=dict[str, DataSet])


def data_file(data_dir: Path, name: str) -> Path:
    path = data_dir / name
    if not path.is_file():
        raise TrainingError(
            f"{path} is missing. Run `chatwarden data fetch`, or point --data-dir at the data."
        )
    return path


def read_rows(
    data_dir: Path,
    name: str,
    delimiter: str = ",",
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL,
    header: Sequence[str] | None = None,
) -> Iterator[dict[str, str]]:
    """`header` is for a file that has none."""
    with data_file(data_dir, name).open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file, header, delimiter=delimiter, quoting=quoting)
