"""Opens a file or standard input, and yields its records whatever its format."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import BinaryIO, cast

import msgspec

from ..errors import InputError
from .header import LINES_SEARCHED, Aliases, find_header
from .lines import BadRecord, Line, Record, read_lines, undecoded
from .table import read_table


class InputFormat(StrEnum):
    TEXT = "text"
    CSV = "csv"
    TSV = "tsv"
    JSONL = "jsonl"


_BY_SUFFIX = {
    ".txt": InputFormat.TEXT,
    ".log": InputFormat.TEXT,
    ".csv": InputFormat.CSV,
    ".tsv": InputFormat.TSV,
    ".jsonl": InputFormat.JSONL,
    ".ndjson": InputFormat.JSONL,
    ".json": InputFormat.JSONL,
}
_JSON_DOCUMENT = re.compile(r"\s*(?:[\[{]\s*$|\[\s*\{)")
_JSON_OBJECT = re.compile(r'\s*\{\s*"')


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
    """The suffix of `name` gives the format; without a known one, the first line does."""
    if name.lower().endswith(".gz"):
        stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream))
    input_format = input_format or _BY_SUFFIX.get(Path(name.lower().removesuffix(".gz")).suffix)
    try:
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    except LookupError:
        raise InputError(f"{encoding} is no known encoding. Try cp1252 or utf-16.") from None
    try:
        yield from _read(read_lines(text), aliases, input_format)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        cause = "it is not in that encoding" if isinstance(error, UnicodeError) else error
        raise InputError(f"{name} cannot be read to its end: {cause}. Check the file.") from None
    finally:
        # The stream is the caller's to close.
        if not stream.closed:
            text.detach()


def _read(
    lines: Iterator[Line | BadRecord], aliases: Aliases, input_format: InputFormat | None
) -> Iterator[Record | BadRecord]:
    lines = dropwhile(lambda line: isinstance(line, Line) and line.text.isspace(), lines)
    if (first := next(lines, None)) is None:
        return iter(())
    lines = chain([first], lines)
    if isinstance(first, Line):
        if "\0" in first.text and undecoded(first.number, first.text):
            raise InputError(
                "This is not UTF-8 text. Save it as UTF-8 (a workbook as CSV), or name its "
                "encoding, such as --encoding utf-16."
            )
        input_format = input_format or _guess_format(first, aliases)
    if input_format in {InputFormat.CSV, InputFormat.TSV}:
        return _read_table(lines, aliases)
    if input_format is not InputFormat.JSONL:
        return _read_by_line(lines, None)
    if isinstance(first, Line) and _JSON_DOCUMENT.match(first.text):
        raise InputError("This is one JSON document. Write one JSON object on each line.")
    return _read_by_line(lines, aliases["text"])


def _guess_format(first: Line, aliases: Aliases) -> InputFormat:
    if _JSON_OBJECT.match(first.text):
        return InputFormat.JSONL
    header = find_header([first], aliases)
    return InputFormat.CSV if header and len(header.columns) > 1 else InputFormat.TEXT


def _read_table(
    lines: Iterator[Line | BadRecord], aliases: Aliases
) -> Iterator[Record | BadRecord]:
    opening = list(islice(lines, LINES_SEARCHED))
    header = find_header([line for line in opening if isinstance(line, Line)], aliases)
    if not header:
        raise InputError(
            f"No column is called {' or '.join(aliases['text'])}. Add a header that names one, "
            "or give `scan` the column's name with --text-column."
        )
    return read_table(chain((line for line in opening if line[0] > header.line), lines), header)


def _read_by_line(
    lines: Iterable[Line | BadRecord], json_text_keys: Iterable[str] | None
) -> Iterator[Record | BadRecord]:
    for line in lines:
        if isinstance(line, BadRecord):
            yield line
        elif bad := undecoded(*line):
            yield bad
        elif line.text.isspace():
            continue
        elif json_text_keys is None:
            yield Record(line.number, {"text": line.text.rstrip("\n")})
        else:
            yield _parse_json(line, json_text_keys)


def _parse_json(line: Line, text_keys: Iterable[str]) -> Record | BadRecord:
    try:
        fields = msgspec.json.decode(line.text)
    except msgspec.DecodeError as error:
        return BadRecord(line.number, f"{error}. Write one JSON object on each line.")
    except RecursionError:
        return BadRecord(line.number, "The JSON is nested too deeply. Send a flat object.")
    if not isinstance(fields, dict):
        return BadRecord(line.number, 'This JSON is no object. Write {"text": "…"}.')
    for key in text_keys:
        if key in fields:
            return Record(line.number, fields | {"text": fields[key]})
    return BadRecord(line.number, "The object has no `text`. Add it, or pass --text-column.")
