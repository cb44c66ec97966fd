"""A store that is not there must not pass for one that holds nothing."""

import pytest
import redis
from typer.testing import CliRunner

from chatwarden.cli import app
from chatwarden.errors import StoreError

READING = ["cases", "cases list", "player ann", "community", "community eu"]
CHANGING = [
    *(f"cases {step} 5f0c" for step in ("show", "uphold", "overturn", "reopen", "appeal")),
    *("cases export out.csv", "player ann --pardon", "player ann --unlink", "forget ann"),
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In this process, and with the user's data folder in the test's own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("chatwarden.settings.user_data_path", lambda name: tmp_path / name)
    return lambda words, env=None: CliRunner().invoke(
        app, words.split(), env=env, catch_exceptions=False
    )


@pytest.mark.parametrize("command", READING + CHANGING)
def test_a_mistyped_path_is_refused_and_nothing_is_made(run, tmp_path, command):
    with pytest.raises(StoreError, match=r"no store at .*stroe\.db.*--store"):
        run(f"{command} --store data/stroe.db")

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("store", ["redis"], indirect=True)
def test_an_unused_redis_database_is_refused_and_stays_empty(run, store, redis_url):
    assert "made on first use" in run("doctor", store).stdout
    with pytest.raises(StoreError, match="no store at redis://"):
        run("forget ann", store)

    with redis.from_url(redis_url) as client:
        assert client.dbsize() == 0


def test_a_fresh_install_reads_as_empty_and_never_claims_an_erasure(run, tmp_path):
    for command in READING:
        result = run(command)
        assert (result.exit_code, "No store has been made" in result.stderr) == (0, True)
        assert run(command, {"CHATWARDEN_STORE": "unused.db"}).exit_code == 0
    with pytest.raises(StoreError, match="no store at"):
        run("forget ann")

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "command", ["community eu --shadow", "player ann --link bo", "cases report gg --author ann"]
)
def test_a_command_that_adds_something_makes_the_store(run, store, command):
    run(command, store)

    assert "holds nothing on that player" in run("forget cy", store).stdout
