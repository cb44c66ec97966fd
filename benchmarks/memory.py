"""What recording costs beside a stateless scan, as the store grows."""

import os
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec
import typer
from redis import Redis as Client

from chatwarden.cli.training import DEFAULT_DATA_DIR
from services.redis import Redis

from .matches import endless_chat
from .measure import COMMAND, print_table, seconds


def _rate(file: Path, events: int, *options: str) -> float:
    command = [COMMAND, "scan", str(file), *options]
    silent = subprocess.DEVNULL
    return events / seconds(partial(subprocess.check_call, command, stdout=silent, stderr=silent))


def _rows(data_dir: Path, scratch: Path, redis: str, step: int, steps: int) -> Iterator[list[str]]:
    chat, file = endless_chat(data_dir, step * steps), scratch / "chat.jsonl"
    stores = [("--record", "--store", store) for store in (str(scratch / "store.db"), redis)]
    for done in range(steps):
        file.write_bytes(msgspec.json.Encoder().encode_lines(islice(chat, step)))
        # The baseline runs between the two, since a shared machine's speed drifts.
        sqlite, stateless, in_redis = (
            _rate(file, step, *options) for options in (stores[0], ["--stateless"], stores[1])
        )
        shares = (f"{rate:,.0f} ({rate / stateless:.0%})" for rate in (sqlite, in_redis))
        row = [f"{(done + 1) * step:,}", f"{stateless:,.0f}", *shares]
        typer.echo(" ".join(row), err=True)
        yield row


def main(data_dir: Path = DEFAULT_DATA_DIR, step: int = 100_000, steps: int = 10) -> None:
    os.environ["CHATWARDEN_STORE_KEY"] = secrets.token_hex(32)
    with tempfile.TemporaryDirectory() as scratch:
        redis = Redis(Path(scratch, "redis")).start()
        try:
            rows = list(_rows(data_dir, Path(scratch), redis.url, step, steps))
            with Client.from_url(redis.url) as client:
                in_redis = client.info("memory")["used_memory"]
        finally:
            redis.stop()
        on_disk = Path(scratch, "store.db").stat().st_size
    print_table(["events in the store", "`--stateless`", "SQLite", "Redis"], rows)
    print(f"\nAt the end: SQLite {on_disk / 1e6:.0f} MB, Redis {in_redis / 1e6:.0f} MB.")


if __name__ == "__main__":
    typer.run(main)
