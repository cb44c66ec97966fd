import csv
import json
import sys
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from chatwarden.cli import app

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
def run(tmp_path, monkeypatch):
    """Runs a command in this process, which saves the imports. Its errors are raised."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHATWARDEN_STORE", str(tmp_path / "live" / "store.db"))
    for command in "backtest", "scan":
        # Freezing the collector is for a process that ends with the command.
        module = sys.modules[f"chatwarden.cli.{command}"]
        monkeypatch.setattr(module, "collect_rarely", lambda: None)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def backtest(run):
    return lambda *words: json.loads(run("backtest", *words, "--format", "json").stdout)
