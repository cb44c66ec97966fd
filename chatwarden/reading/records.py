"""Opens a file or standard input, and yields its records whatever its format."""

import codecs
import gzip
import io
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from ..errors import InputError
from .header import Aliases, find_header
from .json_records import read_document, read_object, starts_document, starts_json
from .lines import BadRecord, BrokenOffError, Line, Record, read_lines, read_pieces, undecoded
from .table import read_table


class InputFormat(StrEnum):
    TEXT = "text"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"


_BY_SUFFIX = {
    ".txt": InputFormat.TEXT,
    ".log": InputFormat.TEXT,
    ".csv": InputFormat.CSV,
    ".tsv": InputFormat.TSV,
    ".jsonl": InputFormat.JSONL,
    ".ndjson": InputFormat.JSONL,
    ".json": InputFormat.JSON,
}
# What rotating and compressing a log add to its name: ".1.gz", "-20270131.gz".
_ROTATION = re.compile(r"(?:[.-]\d[\d-]*)?(?:\.gz)?$")
_GZIP_MARK = b"\x1f\x8b"
_SEPARATOR_HINT = re.compile(r"sep=.$")


def open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def read_records(
    stream: BinaryIO,
    name: str,
    aliases: Aliases,
    *,
    input_format: InputFormat | None = None,
    encoding: str = "utf-8-sig",
) -> Iterator[Record | BadRecord]:
    """`stream` is buffered. The suffix of `name` gives the format, or else the first line does."""
    if cast(io.BufferedReader, stream).peek(2).startswith(_GZIP_MARK):
        stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb"))
    input_format = input_format or _BY_SUFFIX.get(Path(_ROTATION.sub("", name.lower())).suffix)
    try:
        encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    except LookupError:
        raise InputError(f"{encoding} is no known encoding. Try cp1252 or utf-16.") from None
    try:
        yield from _read(read_pieces(text), name, aliases, input_format)
    except BrokenOffError as error:
        yield BadRecord(error.line, str(error))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    finally:
        # The stream is the caller's to close.
        if not stream.closed:
            text.detach()


def _read(
    pieces: Iterator[str], name: str, aliases: Aliases, input_format: InputFormat | None
) -> Iterator[Record | BadRecord]:
    if (first := _first_line(pieces)) is None:
        return iter(())
    pieces = chain([first.text], pieces)
    if "\0" in first.text and undecoded(*first):
        raise InputError(
            "This is not UTF-8 text. Unpack it if it is an archive, save it as UTF-8 (a workbook "
            "as CSV), or name its encoding, such as --encoding utf-16."
        )
    input_format = input_format or _guess_format(first, aliases)
    is_json = input_format in {InputFormat.JSON, InputFormat.JSONL}
    if is_json and starts_document(first.text):
        return read_document(pieces, first.number, aliases["text"])
    lines = read_lines(pieces, first.number)
    if input_format in {InputFormat.CSV, InputFormat.TSV}:
        return read_table(lines, aliases, name)
    return _read_by_line(lines, aliases["text"] if is_json else None)


def _first_line(pieces: Iterator[str]) -> Line | None:
    number = 1
    for piece in pieces:
        if not piece.isspace():
            return Line(number, piece)
        number += piece.endswith("\n")
    return None


def _guess_format(first: Line, aliases: Aliases) -> InputFormat:
    if starts_json(first.text):
        return InputFormat.JSON
    header = find_header([first], aliases)
    is_table = (header and len(header.columns) > 1) or _SEPARATOR_HINT.match(first.text)
    return InputFormat.CSV if is_table else InputFormat.TEXT


def _read_by_line(
    lines: Iterable[Line | BadRecord], json_text_keys: Iterable[str] | None
) -> Iterator[Record | BadRecord]:
    for line in lines:
        if isinstance(line, BadRecord):
            yield line
        elif line.text.isspace():
            continue
        elif json_text_keys is None:
            yield undecoded(*line) or Record(line.number, {"text": line.text.rstrip("\n")})
        else:
            yield read_object(line, json_text_keys)
