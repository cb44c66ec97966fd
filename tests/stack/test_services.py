import os
import re
import signal
import socket
import subprocess
import sys

import pytest
import redis

from services import installing
from services.errors import NotInstalledError, ServiceError
from services.redis import Redis
from services.stack import Stack


@pytest.fixture
def stack(require, tmp_path):
    stack = Stack(tmp_path / "services")
    for server in stack.servers:
        require(server.install)
    yield stack
    for server in stack.servers:
        server.kill()


def test_the_stack_starts_once_and_keeps_its_data_and_key(stack, cli):
    def pids():
        return [(server.folder / "pid").read_text() for server in stack.servers]

    stack.up()
    written, first_pids = stack.settings_file.read_text(), pids()
    settings = dict(line.split("=") for line in written.splitlines())
    store = redis.Redis.from_url(settings["CHATWARDEN_STORE"])
    store.set("strikes", 2)
    stack.up()

    assert pids() == first_pids
    assert stack.settings_file.stat().st_mode & 0o777 == 0o600
    assert re.fullmatch("[0-9a-f]{64}", settings["CHATWARDEN_STORE_KEY"])
    assert settings["CHATWARDEN_KAFKA"] == stack.kafka.address
    assert "ok   triton" in cli("doctor", env=settings).stdout

    stack.down()
    for server in stack.servers:
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(server.address.split(":"))
    stack.up()

    assert stack.settings_file.read_text() == written
    assert redis.Redis.from_url(settings["CHATWARDEN_STORE"]).get("strikes") == b"2"


def test_the_stack_replaces_a_triton_whose_model_has_died(stack):
    stack.up()
    pid = (stack.triton.folder / "pid").read_text()
    for model in subprocess.check_output(["pgrep", "-P", pid]).split():
        os.kill(int(model), signal.SIGKILL)
    assert stack.triton.is_running
    assert not stack.triton.answers()

    stack.up()

    assert stack.triton.answers()


def test_a_killed_server_comes_back_with_its_port_and_data(private_redis):
    server = private_redis(password="a/b c")
    url = server.url
    redis.Redis.from_url(url).set("strikes", 2)

    server.kill()
    with pytest.raises(redis.ConnectionError):
        redis.Redis.from_url(url).ping()
    server.start()

    assert redis.Redis.from_url(url).get("strikes") == b"2"


def test_a_stale_pid_never_stops_another_process(tmp_path):
    command = [sys.executable, "-c", "print(input())"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as bystander:
        (tmp_path / "pid").write_text(str(bystander.pid))

        Redis(tmp_path).stop()

        assert bystander.communicate(b"alive")[0] == b"alive\n"


def test_a_server_whose_port_was_taken_moves(private_redis):
    server = private_redis()
    server.stop()

    with socket.create_server(("127.0.0.1", taken := server.ports["client"])):
        server.start()

    assert server.ports["client"] != taken


def test_a_server_that_cannot_start_points_to_its_log(private_triton, tmp_path):
    with pytest.raises(ServiceError, match=r"ended while starting\. Read .*output\.log"):
        private_triton(tmp_path / "no models")


def test_a_program_that_cannot_be_installed_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(installing, "TOOLS", tmp_path)

    with pytest.raises(NotInstalledError, match="Install redis-server, or put micromamba on PATH"):
        Redis.install()


def test_an_installed_program_stays_in_use_when_another_appears(monkeypatch, tmp_path):
    monkeypatch.setattr(installing, "TOOLS", tmp_path)
    folder = installing.installed("sh", "a-shell", lambda folder: folder.mkdir())

    assert installing.program("sh", "a-shell") == folder / "bin" / "sh"


@pytest.mark.parametrize(("ci", "status", "outcome"), [("", 0, "1 left out"), ("1", 1, "1 error")])
def test_a_missing_server_is_reported_and_fails_ci(write, tmp_path, ci, status, outcome):
    test = write(
        "test_it.py",
        f"import pathlib, services.installing as i; i.TOOLS = pathlib.Path({str(tmp_path)!r})\n"
        "def test_strikes(redis_url): pass",
    )
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "tests.servers", test],
        env={"CI": ci, "PATH": str(tmp_path), "PYTHONPATH": str(installing.CHECKOUT)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert result.returncode == status
    for expected in outcome, "test_strikes", "redis-server is missing":
        assert expected in result.stdout
