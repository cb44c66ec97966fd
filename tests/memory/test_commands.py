import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from chatwarden import PolicyError
from chatwarden.memory import case_id, open_memory

SPLIT = "author,text\nann,k\nbob,gg\nann,y\nann,s\n"


@pytest.fixture
def run(cli, store):
    return partial(cli, env=store)


def _actions(result):
    return [json.loads(line)["action"] for line in result.stdout.splitlines()]


def test_scan_remembers_within_a_run_and_leaves_the_store_alone(cli, write, tmp_path):
    log = write("log.csv", SPLIT)

    assert _actions(cli("scan", log)) == ["allow"] * 3 + ["escalate"]
    assert _actions(cli("scan", log, "--stateless")) == ["allow"] * 4
    assert _actions(cli("scan", "-", stdin="k\ny\ns\n")) == ["allow"] * 3
    assert list(tmp_path.iterdir()) == [log]


def test_a_case_goes_from_a_scan_to_a_decision_an_export_and_erasure(run, write):
    log = write("log.csv", SPLIT + 'eve,"i will kill your family \x1b[2J"\n')
    assert run("scan", log, "--record").stdout == run("scan", log).stdout
    first, second = (
        json.loads(line)["id"] for line in run("cases", "--format", "json").stdout.splitlines()
    )

    assert "\\x1b[2J" in run("cases").stdout
    assert "\\x1b[2J" in run("cases", "show", second).stdout
    assert run("cases", "overturn", first, "--by", "mod").returncode == 0
    late = run("cases", "uphold", first)
    assert (late.returncode, "already overturned by mod" in late.stderr) == (1, True)
    assert json.loads(run("player", "eve", "--format", "json").stdout)["points"] == 4
    assert "Wrote 1 rows" in run("cases", "export", "out.csv").stdout

    forgotten = run("forget", "eve").stdout
    assert all(word in forgotten for word in ("Erased eve", "Kafka", "Discord"))
    assert "No cases" in run("cases").stderr


def test_a_case_as_json_leaves_out_where_the_store_filed_it(cli, chat_in, warden, tmp_path):
    with open_memory(tmp_path / "store.db") as memory:
        case = case_id(chat_in(memory, warden).threaten())

    for command in ["cases"], ["cases", "show", case]:
        shown = json.loads(cli(*command, "--format", "json").stdout)
        assert (shown["id"], shown["status"]) == (case, "open")
        assert not {"queued", "counted"} & shown.keys()


def test_a_communitys_settings_reach_a_process_that_is_already_running(run, chat):
    assert chat.say("goldshop", community="eu").action == "allow"

    run("community", "eu", "--block", "goldshop", "--moderators", "123")
    run("community", "eu", "--profile", "staff", "--exempt")

    verdict = chat.say("goldshop", community="eu")
    assert (verdict.action, verdict.policy.split("-")[0]) == ("hide", "standard+v2")
    assert chat.say("goldshop", community="us").action == "allow"
    assert chat.threaten(community="eu", profile="staff").action == "allow"
    assert chat.say("H1tl3r", kind="name", community="eu", profile="staff").action == "allow"
    earlier = json.loads(run("community", "eu", "--version", "1", "--format", "json").stdout)
    assert (earlier["policy"], earlier["moderators"]) == ({"blocked_terms": ["goldshop"]}, "123")


def test_a_communitys_rules_lie_over_the_policy_at_each_level(memory, chat_in, under):
    chat = chat_in(
        memory, under('blocked_terms = ["goldshop"]\n[channels.kids]\npreset = "strict"')
    )
    memory.communities.change("default", lambda each: each.policy.update(preset="relaxed"))

    assert chat.insult().action == "warn"
    assert chat.insult(channel="kids").action == chat.say("goldshop").action == "hide"


def test_bad_settings_and_empty_changes_make_no_version(memory):
    with pytest.raises(PolicyError, match="Did you mean strict"):
        memory.communities.change("eu", lambda each: each.policy.update(preset="strikt"))

    assert memory.communities.change("eu", lambda each: each.section("lobby")).version == 0


def test_the_manuals_example_runs(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "memory.md").read_text()
    command = [sys.executable, "-c", re.search(r"(?s)```python\n(.*?)```", manual)[1]]

    output = subprocess.check_output(command, env={"CHATWARDEN_STORE": tmp_path / "s"}, text=True)

    assert output.count("'delete'") == output.count("'restore'") == 3


def test_files_with_the_same_line_numbers_hold_different_messages(cli, write):
    days = [
        write(f"{n}.csv", f"player,time,text\nann,2026-05-0{n},you useless idiot\n") for n in (1, 2)
    ]
    for day in *days, days[0]:
        cli("scan", day, "--record")

    assert json.loads(cli("player", "ann", "--format", "json").stdout)["strikes"] == 2


def test_an_option_before_a_subcommand_is_not_ignored(cli):
    assert "after overturn" in cli("cases", "--community", "eu", "overturn", "1").stderr
