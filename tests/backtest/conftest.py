import csv
import json
from datetime import UTC, datetime, timedelta

import pytest

START = datetime(2026, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def log(tmp_path):
    """Writes rows as a CSV file. `at` is in seconds from the start."""

    def write_log(columns, rows):
        names = columns.split()
        path = tmp_path / "log.csv"
        with path.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(["sent_at" if name == "at" else name for name in names])
            for row in rows:
                writer.writerow(
                    START + timedelta(seconds=cell) if name == "at" else cell
                    for name, cell in zip(names, row, strict=True)
                )
        return path

    return write_log


@pytest.fixture
def backtest(run):
    return lambda *words: json.loads(run("backtest", *words, "--format", "json").stdout)
