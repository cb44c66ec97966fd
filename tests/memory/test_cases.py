import csv
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatwarden import CaseError
from chatwarden.memory import Status, case_id, outbox
from chatwarden.memory.export import export_decided
from chatwarden.spreadsheet import guarded, unguarded
from chatwarden.training.chat.own_file import read_own_chat
from chatwarden.training.names.own_file import read_own_names


@pytest.fixture
def cases(memory):
    return memory.cases


def _review(chat):
    rules = {"thresholds": {"name": {"block": "never"}}}
    chat.memory.communities.change("default", lambda each: each.policy.update(rules))
    return chat.say("H1tl3r", kind="name")


def test_what_needs_a_person_is_queued_urgent_first_with_its_evidence(chat, cases):
    name, hidden, threat = _review(chat), chat.insult(), chat.threaten("bob")
    self_harm = chat.say("i want to kill myself", "cy")

    queue = list(cases.find(status=Status.OPEN))

    assert [each.id for each in queue] == [case_id(each) for each in (threat, self_harm, name)]
    assert [each.topic for each in queue] == ["threat", "self_harm", "name"]
    assert cases.count_open("default") == 3
    assert queue[0].latest.verdict == threat
    assert queue[0].latest.messages[0].spans == threat.spans != ()
    kept = cases.get(chat.effects(hidden, "notify")[0].case)
    assert (kept.status, kept.text) == ("kept", "you are a useless idiot")


def test_overturning_restores_takes_the_strike_back_and_lifts_the_timeout(chat, cases):
    verdicts = [chat.insult() for _ in range(4)]

    case = cases.overturn(case_id(verdicts[0]), "mod", note="a quote")

    assert chat.announced() == ["restore", "lift_timeout", "notify"]
    assert len(chat.strikes()) == 3
    assert [(each.did, each.by, each.note) for each in case.history] == [
        ("overturned", "mod", "a quote")
    ]


def test_a_timeout_that_other_strikes_still_earn_stays(chat, cases):
    verdicts = [chat.insult() for _ in range(5)]

    cases.overturn(case_id(verdicts[0]), "mod")

    assert "lift_timeout" not in chat.announced()


def test_an_overturned_event_delivered_again_strikes_nobody(chat, cases):
    event = chat.event("you are a useless idiot")
    cases.overturn(case_id(chat.send(event)[0]), "mod")

    chat.send(event)

    assert chat.strikes() == []


def test_a_decision_can_be_reopened_and_reversed(chat, cases):
    case = case_id(chat.threaten())
    cases.overturn(case, "mod")
    cases.reopen(case, "admin")
    chat.announced()

    cases.uphold(case, "admin", timeout_minutes=5)
    assert chat.announced() == ["delete", "timeout", "notify"]
    assert len(chat.strikes()) == 1

    cases.reopen(case, "admin")
    cases.overturn(case, "admin", restore=False)
    assert chat.announced() == ["case", "lift_timeout", "notify"]


@pytest.mark.parametrize(
    ("step", "answer"), [("uphold", "reject_name"), ("overturn", "approve_name")]
)
def test_a_name_gets_its_final_answer(chat, cases, step, answer):
    getattr(cases, step)(case_id(_review(chat)), "mod")

    assert chat.announced() == [answer, "notify"]
    assert chat.strikes() == []


def test_self_harm_is_never_punished_by_a_decision(chat, cases):
    case = case_id(chat.say("i want to kill myself"))
    with pytest.raises(CaseError, match="never lead to a timeout"):
        cases.uphold(case, "mod", timeout_minutes=10)

    cases.uphold(case, "mod")

    assert chat.announced() == chat.strikes() == []


def test_only_the_player_can_appeal_and_only_once(chat, cases):
    case = case_id(chat.insult())
    with pytest.raises(CaseError, match="another player's"):
        cases.appeal(case, "bob")

    assert cases.appeal(case, "ann", note="it was a joke").status == "open"
    cases.uphold(case, "mod")

    assert chat.announced() == ["case", "notify"]
    with pytest.raises(CaseError, match="one appeal"):
        cases.appeal(case, "ann")


def test_reports_share_a_case_and_punish_only_once_upheld(chat, cases):
    event = chat.event("which school do you go to?")
    chat.send(event)
    for reporter in "bob", "bob", "cy":
        case = chat.recording.report(event, reporter, "creepy")

    assert [each.by for each in case.history] == ["bob", "cy"]
    assert (chat.announced(), chat.strikes()) == (["case"], [])

    cases.uphold(case.id, "mod")
    assert chat.announced() == ["delete", "notify"]
    assert chat.recording.report(event, "di").status == "upheld"
    assert len(chat.strikes()) == 1


def test_a_report_that_overtakes_its_message_does_not_excuse_it(chat):
    event = chat.event("you are a useless idiot")
    chat.recording.report(event, "bob")

    assert chat.effects(chat.send(event), "delete")


def test_of_two_moderators_who_decide_at_once_one_wins(chat, reopen):
    both_ready = Barrier(2)

    def decide(step, case):
        both_ready.wait()
        try:
            return step(case, "mod").status
        except CaseError:
            return None

    steps = reopen().cases.uphold, reopen().cases.overturn
    with ThreadPoolExecutor() as pool:
        for player in map(str, range(15)):
            case = case_id(chat.threaten(player, community=player))
            (winner,) = filter(None, pool.map(decide, steps, [case] * 2))
            assert bool(chat.strikes(player, player)) == (winner == "upheld")
    assert len(chat.memory.outbox.after(0)) == 15


def test_one_community_cannot_reach_anothers_case(chat, cases):
    with pytest.raises(CaseError, match="no such case"):
        cases.overturn(case_id(chat.insult(community="a")), "mod", community="b")


def test_each_reader_gets_each_announcement_until_it_acknowledges(chat, cases, reopen, monkeypatch):
    for player in "ab":
        cases.overturn(case_id(chat.insult(player)), "mod")
    crashed, successor = reopen().outbox, reopen().outbox

    first, second = crashed.take("bot")
    assert successor.take("bot") == []
    assert successor.take("worker") == [first, second]

    monkeypatch.setattr(outbox, "_LEASE_SECONDS", 0)
    crashed.acknowledge("bot", first)
    assert successor.take("bot") == [second]


def test_an_export_is_safe_and_training_reads_it_back(chat, cases, tmp_path):
    formula = '=HYPERLINK("x"); you useless idiot'
    cases.uphold(case_id(chat.say(formula, "a")), "mod", label="hate")
    cases.overturn(case_id(chat.insult("b")), "mod")
    cases.uphold(chat.recording.report(chat.event("see you\nsoon", "c"), "d").id, "mod")
    cases.uphold(case_id(chat.threaten("e", source="discord")), "mod")
    cases.uphold(case_id(chat.say("i want to kill myself", "f")), "mod")
    chat.threaten("undecided")

    file = tmp_path / "out.csv"
    assert export_decided(chat.memory, file, "chat") == (3, 1)

    with file.open(encoding="utf-8-sig", newline="") as stream:
        assert f"'{formula}" in [row["text"] for row in csv.DictReader(stream)]
    labels = {example.text: example.labels for example in read_own_chat(file)}
    assert labels[formula] == {"hate"}
    assert "non_toxic" in labels["you are a useless idiot"]
    assert "non_toxic" not in labels["see you\nsoon"]


def test_exported_names_train_the_name_model(chat, cases, tmp_path):
    for n in range(20):
        case = case_id(chat.say(f"-H1tl3r {'abcdefghijklmnopqrst'[n]}", kind="name"))
        (cases.uphold if n % 2 else cases.overturn)(case, "mod")

    export_decided(chat.memory, tmp_path / "names.csv", "name")

    rows = read_own_names(tmp_path / "names.csv")
    assert (len(rows), sum(row.toxic for row in rows)) == (20, 10)
    assert {row.text[0] for row in rows} == {"-"}


@given(st.text("'=+-@ \t\r\na＝"))
def test_a_guarded_cell_is_no_formula_and_comes_back_whole(text):
    assert not guarded(text).lstrip(" ").startswith(("=", "+", "-", "@", "＝"))
    assert not guarded(text).startswith(("\t", "\r"))
    assert unguarded(guarded(text)) == text
