"""Feeds mangled text and files to the normaliser, the pipeline and the readers.

Anything but a clear refusal is a fault, and so is a span outside its text.
"""

import gzip
import io
import json
import secrets
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from typing import Annotated, Any

import msgspec
import typer

from chatwarden import Warden
from chatwarden.backtest.rows import Row, to_rows
from chatwarden.errors import InputError, PolicyError
from chatwarden.events import LONGEST_TEXT
from chatwarden.memory.identity import identify, time_of
from chatwarden.policy.loading import load_policy
from chatwarden.reading.events import event_columns
from chatwarden.reading.labels import LABEL_COLUMNS
from chatwarden.reading.records import read_records
from chatwarden.text import normalise

from .mangling import FILES, POLICY, mangled_file, mangled_text

_warden = cache(lambda: Warden("strict"))


def _assert_inside(text: str, stretches: Iterable[tuple[int, int]]) -> None:
    assert all(0 <= start < end <= len(text) for start, end in stretches)


def _normalise(text: str) -> None:
    normalised = normalise(text)
    offsets = normalised.word_offsets()
    assert len(offsets) == len(normalised.text.split())
    assert b"\0" not in normalised.text.encode()
    _assert_inside(text, offsets)


def _judge(text: str) -> None:
    name = text[: LONGEST_TEXT["name"]]
    for judged, verdict in (text, _warden().check(text)), (name, _warden().check_name(name)):
        assert 0 <= json.loads(verdict.to_json())["score"] <= 1
        _assert_inside(judged, ((span.start, span.end) for span in verdict.spans))


def _any_log(chance: Random) -> tuple[str, bytes]:
    name, content = chance.choice(FILES)
    content = mangled_file(chance, content)
    if chance.random() < 0.1:
        content = mangled_file(chance, gzip.compress(content, mtime=0))
    return chance.choice([name, name, "standard input"]), content


def _read_log(log: tuple[str, bytes]) -> None:
    name, content = log
    columns = {**event_columns("chat", None), "label": LABEL_COLUMNS}
    records = read_records(io.BufferedReader(io.BytesIO(content)), name, columns)
    with suppress(InputError):
        for row in to_rows(records, "chat", None):
            if isinstance(row, Row):
                msgspec.json.encode((row.event, identify(row.event), time_of(row.event, 0)))


def _read_policy(content: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder, suppress(PolicyError):
        (path := Path(folder, "policy.toml")).write_bytes(content)
        load_policy(str(path))


_TARGETS: dict[str, tuple[Callable[[Random], Any], Callable[[Any], None]]] = {
    "normaliser": (mangled_text, _normalise),
    "verdicts": (mangled_text, _judge),
    "logs": (_any_log, _read_log),
    "policies": (lambda chance: mangled_file(chance, POLICY), _read_policy),
}


def fuzz(
    seconds: Annotated[float, typer.Option(help="Of CPU time, for each target.")] = 120,
    seed: Annotated[int | None, typer.Option(help="Repeats an earlier run.")] = None,
    only: Annotated[list[str] | None, typer.Option(help=", ".join(_TARGETS))] = None,
) -> None:
    seed = secrets.randbelow(10**6) if seed is None else seed
    print(f"Seed {seed}")
    for name in only or _TARGETS:
        (make, check), chance = _TARGETS[name], Random(seed)
        tried, slowest, end = 0, 0.0, time.process_time() + seconds
        while time.process_time() < end:
            sample, started = make(chance), time.process_time()
            try:
                check(sample)
            except Exception as error:
                error.add_note(f"Input {tried} of {name}: {sample!a:.2000}")
                raise
            tried, slowest = tried + 1, max(slowest, time.process_time() - started)
        print(f"{name}: {tried:,} inputs and no fault. The slowest took {slowest:.2f} s.")


if __name__ == "__main__":
    app = typer.Typer(pretty_exceptions_enable=False, add_completion=False)
    app.command()(fuzz)
    app()
