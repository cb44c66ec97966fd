"""The real command, and its keys."""

import re
import signal
import socket
import subprocess
import sys
from functools import partial

import pytest

from chatwarden.api.keys import Role, configured_keys, load_keys
from chatwarden.errors import SettingsError
from chatwarden.memory import temporary_memory
from chatwarden.settings import Settings
from tests.api.server import GAME_KEY, INSULT, Client, comment, serving

KEY = re.compile(r"[0-9a-f]{64}")


def test_it_starts_with_no_set_up_and_its_log_holds_no_key_and_no_text(tmp_path):
    command = [sys.executable, "-m", "chatwarden", "serve", "--port", "0", "--store", "store.db"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        try:
            shown = ""
            while line := process.stdout.readline():
                shown += line
                if "Listening" in line:
                    break
            url = re.search(r"http://127\.0\.0\.1:\d+", shown)[0]
            game, moderator = (Client(url, key) for key in KEY.findall(shown))
            game.say(INSULT, author="p-42")
            game.post("/v1/events", {"text": INSULT, "kind": INSULT})
            game.post("/v1alpha1/comments:analyze", comment(INSULT), key=game.key)
            game.post("/v1alpha1/nowhere", key=game.key)
            with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as raw:
                raw.sendall(f"POST /?key={game.key} {INSULT}\r\n\r\n".encode())
                assert b"400" in raw.recv(100)
            assert game.get("/v1/cases").status_code == 403
            assert INSULT in moderator.get("/v1/cases", status="all").text
        finally:
            process.send_signal(signal.SIGTERM)
        log = "".join(process.communicate())

    assert process.returncode == 0
    assert "Invalid HTTP request" in log
    held = log.encode() + b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert [it for it in (game.key, moderator.key, INSULT, "p-42") if it.encode() in held] == []


def test_a_port_that_is_taken_gets_one_line_and_makes_no_keys(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])

    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.count("\n") == 1
    assert "--port" in result.stderr


def test_doctor_names_who_has_a_key_and_warns_of_a_short_one(cli):
    keys = {"CHATWARDEN_API_KEY": "secret", "CHATWARDEN_MODERATOR_KEYS": "night:" + "s" * 32}

    report = cli("doctor", env=keys).stdout

    assert "set for game, night. A key in CHATWARDEN_API_KEY has under 16" in report
    assert "secret" not in report


def test_a_short_key_is_refused_where_other_machines_could_guess_it():
    with temporary_memory() as memory:
        start = partial(load_keys, store=memory.store, show=print, is_exposed=True)

        assert start(Settings(api_key="s" * 16)).identify("s" * 16)
        with pytest.raises(SettingsError, match=r"CHATWARDEN_API_KEY.*openssl") as caught:
            start(Settings(api_key=f"{'s' * 16},secret"))

    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("header", ["X-Forwarded-For", "X-Forwarded-Proto", "Forwarded"])
def test_a_short_key_works_on_this_machine_and_never_through_a_proxy(warden, header):
    with temporary_memory() as memory, serving(memory, warden, api_key=f"dev,{GAME_KEY}") as api:

        def erase(key, headers):
            body = {"player": "p-42"}
            return Client(api.url, key).send("POST", "/v1/erasures", json=body, headers=headers)

        assert erase("dev", {}).status_code == erase(GAME_KEY, {header: "x"}).status_code == 200
        refused = erase("dev", {header: "x"})
        part = "Content-Type: application/http\r\n\r\nPOST /v1alpha1/comments:analyze?key=dev"
        batch = Client(api.url, None).send(
            "POST",
            "/batch",
            data=f"--b\r\n{part} HTTP/1.1\r\n\r\n{{}}\r\n--b--",
            headers={header: "x", "Content-Type": "multipart/mixed; boundary=b"},
        )

    assert refused.status_code == 403
    assert "openssl" in refused.text
    assert "openssl" in batch.text


def test_a_made_key_is_shown_once_and_lasts_until_it_is_replaced():
    with temporary_memory() as memory:

        def start(renew=False, **settings):
            shown = []
            keys = load_keys(Settings(**settings), memory.store, shown.append, renew=renew)
            return keys, KEY.findall(" ".join(shown))

        _, (game, moderator) = start()
        keys, shown = start()
        assert shown == []
        assert [keys.identify(key).role for key in (game, moderator)] == list(Role)

        keys, _ = start(api_key="one, two")
        assert keys.identify(game) is None
        assert keys.identify("two").role is Role.GAME

        keys, (new, _) = start(renew=True)
        assert (keys.identify(game), keys.identify(moderator)) == (None, None)
        assert start()[0].identify(new)


@pytest.mark.parametrize(
    "settings",
    [
        {"moderator_keys": "secret"},
        {"moderator_keys": "day:secret"},
        {"moderator_keys": "secret-of-the-shift:day"},
        {"moderator_keys": "day:secret-of-the-shift,night:secret-of-the-shift"},
        {"moderator_keys": "day:secret-of-the-shift", "api_key": "secret-of-the-shift"},
        {"api_key": "secreté"},
    ],
)
def test_unusable_keys_are_refused_and_not_quoted(settings):
    with pytest.raises(SettingsError, match="openssl") as caught:
        configured_keys(Settings(**settings))

    assert "secret" not in str(caught.value)
