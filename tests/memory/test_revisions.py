"""A case holds a message's edits, reports and changes of mode, and can still be undone."""

import pytest
from msgspec.structs import replace

from chatwarden.memory import Status, case_id
from chatwarden.memory.wording import describe_choices, describe_step

INSULT = "you are a useless idiot"
SELF_HARM = "i want to kill myself"


@pytest.fixture
def cases(memory):
    return memory.cases


def _mode(chat, *, shadow):
    chat.memory.communities.change("default", lambda each: each.choose_mode(shadow=shadow))


def _timed_out(chat):
    events = [chat.event(INSULT) for _ in range(4)]
    chat.send(*events)
    return events[-1]


@pytest.mark.parametrize("appeals", [False, True])
def test_an_edit_to_self_harm_calls_for_help_and_leaves_the_strike_undoable(chat, cases, appeals):
    event = _timed_out(chat)
    (call,) = chat.effects(chat.send(replace(event, text=SELF_HARM, revision=1)), "case")
    if appeals:
        cases.appeal(call.case, "ann")

    cases.overturn(call.case, "mod")

    assert call.topic == "self_harm"
    assert chat.announced()[-3:] == ["restore", "lift_timeout", "notify"]
    assert len(chat.strikes()) == 3


@pytest.mark.parametrize("was_reported", [False, True])
def test_moderators_are_told_what_becomes_of_the_strike_before_a_concern(chat, cases, was_reported):
    event = chat.event("which school do you go to?" if was_reported else INSULT)
    case = case_id(chat.send(event)[0])
    if was_reported:
        cases.uphold(chat.recording.report(event, "bob").id, "mod")
    chat.send(replace(event, text=SELF_HARM, revision=1))
    assert describe_choices(cases.get(case)) == ("Mark as handled", "Take back the strike")

    assert "does not take back" in describe_step(cases.uphold(case, "mod"))
    assert len(chat.strikes()) == 1

    cases.reopen(case, "mod")
    assert "counts against the player" in describe_step(cases.overturn(case, "mod"))
    assert chat.strikes() == []


def test_a_lost_appeal_never_punishes_the_edit_to_self_harm(chat, cases):
    chat.memory.communities.change("default", lambda each: each.policy.update(preset="relaxed"))
    case = case_id(chat.insult(id="m"))
    chat.say(SELF_HARM, id="m", revision=1)
    cases.appeal(case, "ann")

    cases.uphold(case, "mod")

    assert chat.announced() == ["case", "notify"]
    assert [each.action for each in chat.strikes()] == ["warn"]


@pytest.mark.parametrize("text", [INSULT, "gg wp", SELF_HARM])
def test_a_report_changes_neither_the_evidence_nor_the_mode_of_a_hidden_message(chat, cases, text):
    event = _timed_out(chat)
    _mode(chat, shadow=True)

    case = chat.recording.report(replace(event, text=text), "bob")
    cases.appeal(case.id, "ann")
    cases.overturn(case.id, "mod")

    assert (case.text, case.topic) == (INSULT, "insult")
    assert chat.announced()[-3:] == ["restore", "lift_timeout", "notify"]


def test_what_began_in_shadow_mode_counts_once_it_is_enforced(chat, cases):
    _mode(chat, shadow=True)
    edited, reported = chat.event(INSULT), chat.event(INSULT)
    chat.send(edited, reported)
    _mode(chat, shadow=False)

    verdicts = chat.send(replace(edited, text=f"{INSULT}!", revision=1))
    cases.uphold(chat.recording.report(reported, "bob").id, "mod")

    assert chat.effects(verdicts, "notify")
    assert len(chat.strikes()) == 2


def test_a_report_finds_the_case_that_already_covers_its_message(chat, cases):
    pieces = [chat.event(text, channel="lobby") for text in "kys"]
    case = case_id(chat.send(*pieces)[-1])

    for reported in pieces[0], replace(pieces[1], channel=None), replace(pieces[2], id=None):
        assert chat.recording.report(reported, "bob").id == case
    cases.uphold(case, "mod")

    assert len(chat.strikes()) == 1


def test_every_piece_is_restored_after_one_was_edited(chat, cases):
    last = chat.send(*map(chat.event, "kys"))[-1]
    chat.insult(id=last.id, revision=1)

    cases.overturn(case_id(last), "mod")

    assert chat.announced().count("restore") == 3


def test_text_that_was_overturned_stays_allowed_and_a_new_strike_is_always_told(chat, cases):
    cases.overturn(case_id(chat.insult(id="m")), "mod")

    assert chat.insult(id="m", revision=1).action == "allow"
    assert chat.effects(chat.say("you stupid moron", id="m", revision=2), "notify")


def test_a_review_leaves_the_queue_when_its_name_becomes_a_blocked_one(chat, cases):
    assert chat.say("Admin Sam", id="n", kind="name").action == "review"
    assert chat.say("xX_H1tl3r_Xx", id="n", kind="name", revision=1).action == "block"

    assert list(cases.find(status=Status.OPEN)) == []


@pytest.mark.parametrize("step", ["uphold", "overturn"])
def test_a_raid_of_threats_that_goes_on_after_a_decision_calls_again(chat, cases, step):
    for player in "abcde":
        chat.threaten(player)
    (raid,) = cases.find(status=Status.OPEN)
    getattr(cases, step)(raid.id, "mod")
    chat.announced()

    calls = chat.effects([chat.threaten("f"), chat.threaten("g")], "case")
    getattr(cases, step)(raid.id, "mod")

    assert [call.case for call in calls] == [raid.id]
    assert chat.announced().count("restore") == (2 if step == "overturn" else 0)


def test_a_moderators_timeout_can_be_shortened_and_is_never_cut_by_the_ladder(chat, cases):
    case = case_id(chat.insult())
    cases.uphold(case, "mod", timeout_minutes=14_400)
    assert not chat.effects([chat.insult() for _ in range(3)], "timeout")
    cases.reopen(case, "mod")
    chat.announced()

    cases.uphold(case, "mod", timeout_minutes=10)

    assert chat.announced() == ["lift_timeout", "timeout", "notify"]


def test_a_lifted_timeout_leaves_no_shorter_one_on_the_record(chat, cases):
    verdicts = [chat.insult() for _ in range(6)]

    cases.overturn(case_id(verdicts[-1]), "mod")

    assert "lift_timeout" in chat.announced()
    assert chat.memory.players.record("default", "ann").timeouts(chat.start.timestamp()) == []
