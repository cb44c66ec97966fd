import json
import signal
from functools import partial

import pytest

from chatwarden.memory import open_memory
from chatwarden.worker.load import Trace
from chatwarden.worker.report import summarise

LOG = "time,player,message\n" + "".join(f"{n / 10},ann,you useless idiot {n}\n" for n in range(40))


@pytest.fixture
def replay(cli, stream, write):
    return partial(cli, "replay", write("log.csv", LOG), env=stream.env)


def test_a_replay_measures_and_touches_no_real_player(stream, replay, tmp_path):
    stream.start().ready()

    flat_out = json.loads(replay("--format", "json").stdout)
    paced = json.loads(replay("--pace", 10, "--format", "json").stdout)
    table = replay("--rate", 200, "--chart", "chart.png").stdout

    for report in flat_out, paced:
        assert (report["sent"], report["lost"], report["repeated"]) == (40, 0, 0)
        assert 0 < report["p50_ms"] <= report["p95_ms"] <= report["p99_ms"]
    assert paced["timeline"][-1]["second"] == 0.39
    assert table.splitlines()[1].split()[:4] == ["200", "40", "0", "0"]
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    verdicts = stream.verdicts(120)
    assert not [each for each in verdicts if each["effects"] or each["author"] == "ann"]
    assert "hide" in {each["action"] for each in verdicts}
    with open_memory(stream.settings.store, key=stream.settings.store_key) as memory:
        assert list(memory.cases.find()) == []


def test_steps_rise_until_the_limit_breaks(stream, replay, tmp_path):
    stream.start().ready()
    options = "--rate", 1000, "--step-seconds", 0.3, "--chart", "steps.svg", "--format", "json"

    result = json.loads(replay("--find-limit", 400, *options).stdout)

    *kept, broken = result["steps"]
    assert [step["planned_rate"] for step in result["steps"][:1]] == [1000]
    assert all(step["p99_ms"] <= 400 for step in kept)
    assert broken["p99_ms"] > 400
    assert result["highest_rate"] == (kept[-1]["planned_rate"] if kept else None)
    assert "<svg" in (tmp_path / "steps.svg").read_text()


def test_events_with_no_verdict_are_counted_as_lost(stream, cli, write):
    worker = stream.start().ready()
    # With the replay's own prefix, this author is too long for the worker.
    log = write(
        "log.jsonl", f'{{"text": "gg"}}\n{{"text": "gg", "author": "{"x" * 510}"}}\nnot JSON\n'
    )

    result = cli("replay", log, "--patience", 3, "--format", "json", env=stream.env)
    assert (json.loads(result.stdout)["lost"], result.returncode) == (1, 1)
    assert "line 3" in result.stderr

    worker.send_signal(signal.SIGSTOP)
    assert (
        "Start `chatwarden worker`" in cli("replay", log, "--patience", 0.5, env=stream.env).stderr
    )


def test_latency_counts_from_the_plan_and_a_second_verdict_is_a_repeat():
    trace = Trace()
    trace.planned.extend([-1, -2, -3])
    trace.arrived.extend([0, 0, 0])
    trace.now = lambda: 1.0

    ids = [f"{trace.prefix}{number}" for number in (0, 1, 0)]
    trace.note([None, *(f'{{"id":"{each}"}}'.encode() for each in ("m-17", *ids))])

    report = summarise(trace, None)
    assert (report.lost, report.repeated, report.p50_ms) == (1, 1, 2500)
