import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from chatwarden import Warden
from chatwarden.cli import app

pytest_plugins = ["tests.streaming", "tests.servers"]
# Under CI they fail instead, as the tests of a missing server do.
collect_ignore = [] if find_spec("torch") or os.environ.get("CI") else ["training"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith(("CHATWARDEN_", "DISCORD_"))]:
    del os.environ[name]
# No test may reach the model hub.
os.environ["HF_HUB_OFFLINE"] = "1"


def pytest_terminal_summary(terminalreporter):
    if collect_ignore:
        terminalreporter.line("tests/training is left out. Install '.[training]' to run it.")


@pytest.fixture(scope="session")
def warden():
    return Warden("standard")


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in an empty folder."""

    def run(*arguments, stdin="", env=None):
        return subprocess.run(
            [sys.executable, "-m", "chatwarden", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | {"CHATWARDEN_STORE": str(tmp_path / "store.db")} | (env or {}),
            timeout=300,
        )

    return run


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in this process, which saves the imports. Its errors are raised."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHATWARDEN_STORE", str(tmp_path / "live" / "store.db"))
    for command in "backtest", "scan":
        # Freezing the collector is for a process that ends with the command.
        module = sys.modules[f"chatwarden.cli.{command}"]
        monkeypatch.setattr(module, "collect_rarely", lambda: None)

    def invoke(*words, catch_exceptions=False):
        return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=catch_exceptions)

    return invoke


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def under(write):
    """Makes a warden under a policy file with the given content."""
    return lambda policy: Warden(write("policy.toml", policy))
