import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tritonclient.grpc import InferenceServerClient

from chatwarden import Event, ScorerUnavailableError, SettingsError, Warden
from chatwarden.scoring import model_folder
from chatwarden.triton import client, connection, messages
from services.server import free_ports

ODD = ["", " ", "\0", "idiot\0", "a\0b", "🖕😀", "\ud83d", "you \udc00 idiot", "ﷺ" * 200, "сука"]
CHAT = (files("chatwarden.cli") / "demo_chat.txt").read_text("utf-8").splitlines()
NAMES = (files("chatwarden.cli") / "demo_name.txt").read_text("utf-8").splitlines()
NAMES += ["Nucking Futs", "reltiH", "Team Scumbagz United", "[ADMIN] Bob", "x" * 200]


@pytest.fixture(scope="module")
def remote(triton):
    return Warden("standard", triton=triton)


@pytest.fixture
def nowhere():
    return f"127.0.0.1:{free_ports(1)[0]}"


def test_chat_gets_the_same_verdicts_as_in_process(remote, warden):
    longest = [("good game. " * 2300 + "I will kill you")[-25_000:], "😀" * 25_000]
    texts = CHAT + ODD + longest + [f"you idiot {n}" for n in range(300)]

    verdicts = remote.check_many(texts)

    assert verdicts == warden.check_many(texts)
    assert {"allow", "hide"} <= {verdict.action for verdict in verdicts}
    assert remote.check_many([]) == []


def test_german_gets_the_same_verdicts_as_in_process(remote, warden):
    call = "Zündet ihre Häuser an und erschießt dieses Pack, los Leute!"
    texts = [call, "Alle auf B, macht sie fertig", "du opfer, kys", "Schönes Spiel. " * 900 + call]
    events = [Event(text, language=language) for text in texts + ODD for language in (None, "de")]

    verdicts = remote.check_events(events)

    assert verdicts == warden.check_events(events)
    assert verdicts[0].signals["violence"].label == "yes"


def test_names_get_the_same_verdicts_as_in_process(remote, warden):
    names = NAMES + ODD + [f"Idiots {n}" for n in range(300)]

    verdicts = remote.check_names(names)

    assert verdicts == warden.check_names(names)
    assert {"allow", "block"} <= {verdict.action for verdict in verdicts}


@settings(max_examples=100)
@given(text=st.text(st.characters(), max_size=200))
def test_any_text_gets_the_same_verdict(remote, warden, text):
    assert remote.check(text) == warden.check(text)
    assert remote.check_name(text) == warden.check_name(text)


def test_requests_are_merged_and_each_thread_gets_its_own_answer(triton, remote, warden):
    def merged_requests():
        with InferenceServerClient(triton) as server:
            (counts,) = server.get_inference_statistics("chat").model_stats
        return counts.inference_count - counts.execution_count

    batches = [[f"{text} {n}" for text in CHAT[n % 7 :]] for n in range(200)]
    before = merged_requests()
    with ThreadPoolExecutor(50) as pool:
        verdicts = list(pool.map(remote.check_many, batches))

    assert verdicts == list(map(warden.check_many, batches))
    assert merged_requests() > before


def test_the_setting_sends_commands_to_triton(cli, triton, nowhere):
    def scan(address):
        chat = "\n".join(CHAT)
        return cli("scan", "-", "--format", "jsonl", stdin=chat, env={"CHATWARDEN_TRITON": address})

    working, down = scan(triton), scan(nowhere)

    assert working.returncode == 0
    assert working.stdout == scan("").stdout
    assert (down.returncode, down.stdout) == (1, "")
    assert f"Triton at {nowhere} did not answer" in down.stderr.splitlines()[-1]


def test_doctor_tries_both_models_in_triton(cli, triton, nowhere, warden):
    working = cli("doctor", env={"CHATWARDEN_TRITON": triton})
    down = cli("doctor", env={"CHATWARDEN_TRITON": nowhere})

    assert (working.returncode, down.returncode) == (0, 1)
    assert warden.check_name("Bob").model in working.stdout
    assert "FAIL triton" in down.stdout


def test_a_client_loads_no_model(triton, monkeypatch):
    monkeypatch.setattr(model_folder, "read_manifest", lambda *_: pytest.fail("Loaded a model."))
    remote = Warden("standard", triton=triton)

    assert remote.check("you idiot").action != "allow"
    assert remote.check_name("Team Scumbagz United").spans


def test_a_model_folder_is_never_silently_ignored(monkeypatch, nowhere, tmp_path):
    monkeypatch.setenv("CHATWARDEN_TRITON", nowhere)
    assert Warden(chat_model=model_folder.SHIPPED_CHAT_MODEL).check("gg").action == "allow"

    monkeypatch.setenv("CHATWARDEN_CHAT_MODEL", str(tmp_path))
    with pytest.raises(SettingsError, match="Both Triton and a model folder"):
        Warden()


@pytest.mark.parametrize("address", ["localhost", "http://localhost:8001", ":8001"])
def test_a_wrong_address_is_explained(address):
    with pytest.raises(SettingsError, match="host:port"):
        Warden(triton=address)


def test_a_missing_extra_is_named(nowhere):
    program = "import sys; sys.modules['tritonclient'] = None; import chatwarden.cli as c; c.main()"
    command = [sys.executable, "-c", program, "check", "gg"]
    result = subprocess.run(command, env={"CHATWARDEN_TRITON": nowhere}, capture_output=True)

    assert b"chatwarden[triton]" in result.stderr


def test_an_outage_is_an_error_and_the_new_model_is_named_after_it(private_triton, warden):
    server = private_triton()
    remote = Warden("standard", triton=server.address)
    assert remote.check("gg").model == warden.check("gg").model

    server.kill()
    for check in [remote.check, remote.check_name] * 3:
        with pytest.raises(ScorerUnavailableError, match="did not answer"):
            check("gg")
    for model, shipped in (
        ("chat", model_folder.SHIPPED_CHAT_MODEL),
        ("names", model_folder.SHIPPED_NAME_MODEL),
    ):
        own = shutil.copytree(shipped, server.repository / model / "1" / "weights")
        manifest = own / model_folder.MANIFEST
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": model}))
    server.start()

    assert remote.check("gg").model == "chat"
    assert remote.check_name("Bob").model == "names+chat"


def test_a_forked_child_gets_an_error_instead_of_hanging(triton):
    program = f"""
import multiprocessing, chatwarden
warden = chatwarden.Warden(triton={triton!r})
warden.check("gg")
child = multiprocessing.get_context("fork").Process(target=warden.check, args=["gg"], daemon=True)
child.start()
child.join(60)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)

    assert b"Fork before the first check" in result.stderr


def test_a_frozen_triton_meets_the_deadline(private_triton, monkeypatch):
    server = private_triton()
    remote = Warden("standard", triton=server.address)

    server.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(client, "_LEAST_SECONDS", 0.2)
        with pytest.raises(ScorerUnavailableError, match="in time"):
            remote.check("gg")
    server.send_signal(signal.SIGCONT)

    assert remote.check("gg").action == "allow"


def test_a_bad_request_fails_alone_and_no_text_or_telemetry_is_written(private_triton, tmp_path):
    server = private_triton(environment={"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)})
    # The normaliser never lets a surrogate through, so the scorer raises on one.
    good, bad = (messages.pack_texts([f"you {end} zanzibar"]) for end in ("idiot", "\ud83d"))
    documents = [good, bad, good, b"zanzibar"] * 25

    def outcome(document):
        try:
            return bool(connection.infer(server.address, "chat", document, 60))
        except ScorerUnavailableError as error:
            return "zanzibar" in str(error)

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(outcome, documents)) == [each is good for each in documents]
    server.stop()

    assert "UnicodeEncodeError" in server.log.read_text()
    assert "zanzibar" not in server.log.read_text()
    assert not list(tmp_path.iterdir())


def test_a_triton_without_the_models_is_explained(triton):
    with pytest.raises(ScorerUnavailableError, match="does not serve"):
        connection.infer(triton, "another", b"", 60)


def test_asked_for_a_gpu_it_runs_the_float_graph_and_logs_the_real_device(private_triton, warden):
    server = private_triton(environment={"CHATWARDEN_DEVICE": "cuda"})
    remote = Warden("standard", triton=server.address)

    floats, int8 = (each.check_many(CHAT) + each.check_names(NAMES) for each in (remote, warden))

    errors = np.abs([one.score - other.score for one, other in zip(floats, int8, strict=True)])
    assert 0 < errors.max() < 0.1
    assert floats[0].model == f"{int8[0].model}-float"
    # These servers have the CPU build of ONNX Runtime, whatever the machine.
    assert f"{floats[0].model} runs on cpu" in server.log.read_text()
    german, exact = (each.check("du bist so ein dummer Hurensohn") for each in (remote, warden))
    assert (german.model, german.action) == (f"{exact.model}-float", exact.action)
    assert "cuda was asked for" in server.log.read_text()
