import json
import os
import pty
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "chatwarden"]


def verdicts(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_check_gives_the_library_s_verdict(cli, warden):
    result = cli("check", "-rep you idiot", "--format", "json")

    assert result.returncode == 0
    assert result.stdout.strip() == warden.check("-rep you idiot").to_json()


def test_judging_leaves_nothing_on_disk_not_even_a_library_s_telemetry(tmp_path):
    program = "from chatwarden import Warden; Warden().check('kys'); Warden().check_name('x')"

    # A bare environment, since this process has already switched telemetry off in its own.
    subprocess.run(
        [sys.executable, "-c", program], env={"HOME": tmp_path}, cwd=tmp_path, check=True
    )

    assert not list(tmp_path.iterdir())


def test_check_marks_the_word_and_gives_the_reason(cli):
    shown = cli("check", "nice one, 1d10t").stdout

    assert "«1d10t»" in shown
    assert "Reads as an insult" in shown


def test_scan_gives_a_verdict_for_each_record_in_order(cli, write):
    rows = "".join(f"m{n},{'you idiot' if n % 7 == 0 else 'gg'}\n" for n in range(5000))

    result = cli("scan", write("chat.csv", f"id,message\n{rows}"))

    assert result.returncode == 0
    assert [(each["id"], each["action"] != "allow") for each in verdicts(result)] == [
        (f"m{n}", n % 7 == 0) for n in range(5000)
    ]
    assert "5,000 judged" in result.stderr


def test_names_are_judged_by_check_by_scan_and_by_an_event_s_kind(cli, warden, write):
    expected = warden.check_name("H1tl3r")
    table = write("clubs.csv", "id;Message;Name\n1;hello;H1tl3r\n2;hello;\n")
    mixed = '{"text": "H1tl3r", "kind": "name"}\n{"text": "gg"}\n'

    assert cli("check", "H1tl3r", "--name", "--format", "json").stdout.strip() == expected.to_json()
    assert [each["reasons"] for each in verdicts(cli("scan", table, "--names"))] == [
        list(expected.reasons),
        ["The name is blank."],
    ]
    assert [(each["kind"], each["action"]) for each in verdicts(cli("scan", "-", stdin=mixed))] == [
        ("name", "block"),
        ("chat", "allow"),
    ]


def test_scan_reports_a_bad_record_and_judges_the_rest(cli):
    result = cli("scan", "-", stdin='{"text": "gg"}\n{"text": secret}\n{"text": "kys"}\n')

    assert result.returncode == 1
    assert [each["id"] for each in verdicts(result)] == ["1", "3"]
    assert "line 2:" in result.stderr
    assert "secret" not in result.stderr


def test_scan_can_show_only_what_needs_attention(cli):
    result = cli("scan", "-", "--flagged", stdin="gg\nyou idiot\ni want to kill myself\n")

    assert [each["id"] for each in verdicts(result)] == ["2", "3"]


def test_on_a_terminal_scan_prints_a_table_that_players_cannot_control(write):
    file = write("chat.txt", "gg \x1b]0;owned\x07 [bold]wp\nyou idiot\n")
    screen, terminal = pty.openpty()

    subprocess.run([*COMMAND, "scan", file], stdout=terminal, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    while b"Took" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)

    assert "«idiot»" in shown.decode()
    assert rb"gg \x1b]0;owned\x07 [bold]wp" in shown
    assert b"2 judged: 1 allow" in shown


def test_scan_answers_a_live_pipe_before_it_closes():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["timeout", "60", *COMMAND, "scan", "-"], **pipes) as scan:
        scan.stdin.write(b"you idiot\n")
        scan.stdin.flush()

        assert json.loads(scan.stdout.readline())["label"] == "insult"


def test_scan_ends_quietly_when_its_reader_leaves(write):
    file = write("chat.txt", "gg\n" * 20_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "scan", file], **pipes) as scan:
        scan.stdout.readline()
        scan.stdout.close()

        assert scan.stderr.read() == b""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["scan", "missing.csv"], "missing.csv cannot be read"),
        (["check"], "Missing argument"),
        (["scan", "-", "--format", "xml"], "--help"),
        (["scan", "."], "Is a directory"),
        (["check", "hi", "--policy", "strct"], "Did you mean strict?"),
        (["check", "a" * 25_001], "25,000"),
        (["data", "fetch", "gametoks"], "Did you mean gametox?"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_failure_is_one_line_with_cause_and_remedy(cli, arguments, cause):
    result = cli(*arguments)

    assert result.returncode != 0
    assert result.stdout == ""
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr


def test_the_demo_shows_passes_and_catches(cli):
    shown = cli("demo").stdout

    assert all(
        word in shown for word in ("allow", "hide", "escalate", "«k y s»", "self_harm", "block")
    )


def test_doctor_passes_a_sound_set_up_and_names_a_fault(cli):
    broken = cli("doctor", env={"CHATWARDEN_POLICY": "lost.toml"})

    assert cli("doctor").returncode == 0
    assert broken.returncode == 1
    assert "FAIL policy" in broken.stdout
