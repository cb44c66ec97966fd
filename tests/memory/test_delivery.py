"""Duplicates, batches, races and crashes change nothing."""

import json
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from itertools import chain, pairwise

import msgspec
import redis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chatwarden import Event
from chatwarden.memory import RecordingWarden, case_id, open_memory, temporary_memory

START = datetime(2026, 1, 1, tzinfo=UTC)
PLAYERS = "abc"
TEXTS = [*"kys", "gg", "idiot", "you useless idiot", "i will kill your family", "i want to die"]


@st.composite
def conversations(draw):
    line = st.tuples(
        st.sampled_from([["k", "y", "s"], *([text] for text in TEXTS)]),
        st.sampled_from(PLAYERS),
        st.sampled_from([0, 1, 1, 30, -5, 86400]),
        st.booleans(),
    )
    events, at = [], START
    for texts, player, pause, is_edit in draw(st.lists(line, min_size=1, max_size=15)):
        at += timedelta(seconds=pause)
        for text in texts:
            last = events[-1] if events and is_edit and events[-1].author == player else None
            place = (
                {"id": last.id, "revision": last.revision + 1} if last else {"id": str(len(events))}
            )
            events.append(Event(text, author=player, sent_at=at, **place))
    return events


def _outcome(memory, warden, batches):
    memory.communities.change(
        "default", lambda each: each.policy.update(context={"raid_accounts": 3})
    )
    verdicts = list(chain(*map(RecordingWarden(memory, warden).check_events, batches)))
    records = [memory.players.record("default", player) for player in PLAYERS]
    cases = {each.id: (each.status, each.raid, each.evidence) for each in memory.cases.find()}
    return verdicts, records, cases


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(events=conversations(), data=st.data())
def test_any_duplication_and_batching_gives_the_same_on_both_back_ends(
    warden, redis_url, events, data
):
    delivered = []
    for place, event in enumerate(events):
        delivered += [event, *data.draw(st.lists(st.sampled_from(events[: place + 1]), max_size=2))]
    cuts = sorted({0, len(delivered), *data.draw(st.sets(st.integers(0, len(delivered))))})
    batches = [delivered[start:end] for start, end in pairwise(cuts)]
    with temporary_memory() as memory:
        verdicts, *state = _outcome(memory, warden, [events])
    expected = [verdicts[events.index(event)] for event in delivered], *state

    with redis.from_url(redis_url) as client:
        client.flushall()
    for memory in temporary_memory(), open_memory(redis_url, key="k" * 32):
        with memory:
            assert _outcome(memory, warden, batches) == expected


def _log(write, lines):
    events = (
        {
            "id": n,
            "author": f"p{n % 40}",
            "channel": n,
            "text": f"you useless idiot {n}" if n % 2 else "gg wp",
        }
        | {"sent_at": (START + timedelta(seconds=n)).isoformat()}
        for n in range(lines)
    )
    return write("log.jsonl", "".join(f"{json.dumps(each)}\n" for each in events))


def _record(store, source="-"):
    command = [sys.executable, "-m", "chatwarden", "scan", source, "--record"]
    return subprocess.Popen(command, env=store, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _strikes(memory):
    return sum(len(memory.players.record("default", f"p{n}").strikes) for n in range(40))


def test_two_processes_with_the_same_events_strike_once_and_agree(store, memory, write):
    lines = _log(write, 600).read_bytes().splitlines(keepends=True)
    outputs = [[], []]
    with _record(store) as one, _record(store) as other:
        for start in range(0, len(lines), 30):
            for process in one, other:
                process.stdin.writelines(lines[start : start + 30])
                process.stdin.flush()
            for process, output in zip((one, other), outputs, strict=True):
                output += [process.stdout.readline() for _ in range(30)]

    assert outputs[0] == outputs[1]
    assert b"".join(outputs[0]).count(b'"timeout"') == 20 * 4
    assert _strikes(memory) == 300


def test_a_kill_during_writes_loses_nothing_that_was_acknowledged(store, reopen, write):
    log = _log(write, 3000)
    lines = log.read_bytes().splitlines(keepends=True)
    for first in 0, 700, 1400:
        with _record(store) as process:
            process.stdin.writelines(lines[first : first + 400])
            process.stdin.flush()
            answers = [process.stdout.readline() for _ in range(101)]
            process.send_signal(signal.SIGKILL)
            answers += [line for line in process.stdout if line.endswith(b"\n")]
        memory = reopen()
        for answer in map(json.loads, answers):
            if answer["action"] != "allow":
                event = msgspec.convert(answer | {"text": ""}, Event)
                assert (
                    json.loads(memory.cases.get(case_id(event)).latest.verdict.to_json()) == answer
                )
        assert _strikes(memory) == len(list(memory.cases.find()))

    with _record(store, log) as process:
        assert len(process.communicate()[0].splitlines()) == 3000
    assert _strikes(reopen()) == 1500
