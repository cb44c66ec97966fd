"""Names through the library and the command line."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import typer

from chatwarden import Warden
from chatwarden.cli.training import DEFAULT_DATA_DIR
from chatwarden.training.names.sources import LISTS, evaluation_names, written_names

from .measure import cold_start, latency, print_table, scan_cost, seconds


def _rows(data_dir: Path, lines: int) -> Iterator[tuple[str, ...]]:
    players = sorted(set(evaluation_names(data_dir)))
    tribes = sorted({listed.name for listed in LISTS["names-tribalwars"](data_dir)})
    offensive = [row.text for row in written_names() if row.toxic]
    warden = Warden("standard")
    warden.check_name("warming up")
    for title, names in ("Dota 2", players), ("Tribal Wars", tribes), ("all toxic", offensive):
        rate = len(names) / seconds(lambda: warden.check_names(names))  # noqa: B023
        yield f"`check_names` a second: {title} ({len(names):,} distinct)", f"{rate:,.0f}"
    yield "`check_name`, one name: median / p99", latency(warden.check_name, players)
    yield "`chatwarden check --name` from a cold start", cold_start("check", "--name", "H1tl3r")

    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "names.txt")
        file.write_text("".join(f"{chance.choice(tribes)}{n}\n" for n in range(lines)), "utf-8")
        yield f"`chatwarden scan --names`, {lines:,} lines", scan_cost(file, lines, "--names")


def main(data_dir: Path = DEFAULT_DATA_DIR, lines: int = 200_000) -> None:
    print_table(["measure", "chatwarden"], _rows(data_dir, lines))


if __name__ == "__main__":
    typer.run(main)
