"""A strike that a moderator gives or gives back counts on the ladder as any other does."""

import time

import pytest

from chatwarden.memory import case_id


@pytest.fixture
def cases(memory):
    return memory.cases


def _report(chat, at=0):
    return chat.recording.report(chat.event("which school do you go to?", at=at), "bob").id


def _last(chat, kind):
    return chat.effects(chat.memory.outbox.after(0)[-1:], kind)


def _timed_out_until(chat):
    return chat.memory.players.record("default", "ann").standing(time.time()).timed_out_until


def _uphold_after_all(cases, case, **options):
    cases.reopen(case, "admin")
    cases.uphold(case, "admin", **options)


def test_upheld_reports_climb_the_ladder_and_the_timeout_runs_from_the_decision(chat, cases):
    notices = []
    for _ in range(4):
        assert not _timed_out_until(chat)
        cases.uphold(last := _report(chat, at=-3600), "mod")
        notices += [each.text for each in _last(chat, "notify")]

    (timeout,) = _last(chat, "timeout")
    assert (timeout.seconds, timeout.until) == (600, _timed_out_until(chat))
    assert "may lead to a timeout" in notices[1]
    assert "timed out for 10 minutes" in notices[3]

    cases.reopen(last, "admin")
    cases.overturn(last, "admin")
    assert _last(chat, "lift_timeout")


def test_an_upheld_report_follows_the_policy_that_judged_it(memory, chat_in, under, reopen):
    chat = chat_in(memory, under("[strikes]\nhide = 20\nladder = []"))

    reopen().cases.uphold(_report(chat), "mod")

    assert chat.announced() == ["case", "delete", "notify"]
    assert memory.players.record("default", "ann").standing(time.time()).points == 20


def test_a_moderators_own_timeout_takes_the_place_of_the_ladders(chat, cases):
    for _ in range(3):
        chat.insult()

    cases.uphold(_report(chat), "mod", timeout_minutes=2)

    assert [each.seconds for each in _last(chat, "timeout")] == [120]


def test_upholding_what_was_already_struck_brings_no_second_timeout(chat, cases):
    verdicts = [chat.insult(at=-3600) for _ in range(4)]

    cases.uphold(case_id(verdicts[-1]), "mod")

    assert chat.announced() == []


@pytest.mark.parametrize("which", [0, -1])
def test_upholding_after_all_brings_back_what_is_left_of_the_timeout(chat, cases, which):
    case = case_id([chat.insult() for _ in range(4)][which])
    until = _timed_out_until(chat)
    cases.overturn(case, "mod")
    assert not _timed_out_until(chat)

    _uphold_after_all(cases, case)

    (timeout,) = _last(chat, "timeout")
    assert timeout.until == until == _timed_out_until(chat)
    assert timeout.seconds <= 300
    assert "timeout" in _last(chat, "notify")[0].text


def test_a_timeout_comes_back_only_with_all_the_strikes_that_earned_it(chat, cases):
    first, second = [case_id(chat.insult()) for _ in range(4)][:2]
    for case in first, second:
        cases.overturn(case, "mod")

    _uphold_after_all(cases, first)
    assert not _timed_out_until(chat)
    _uphold_after_all(cases, second)
    assert _timed_out_until(chat)


@pytest.mark.parametrize("how", ["served", "pardoned"])
def test_a_timeout_that_is_over_does_not_come_back(chat, cases, how):
    case = case_id([chat.insult(at=-3600 * (how == "served")) for _ in range(4)][-1])
    cases.overturn(case, "mod")
    if how == "pardoned":
        chat.memory.players.pardon("default", "ann", "mod")

    _uphold_after_all(cases, case)

    assert not _last(chat, "timeout")


def test_a_moderators_timeout_comes_back_unless_another_replaced_it(chat, cases):
    case = case_id(chat.insult())
    cases.uphold(case, "mod", timeout_minutes=600)

    def reverse_twice(**options):
        cases.reopen(case, "admin")
        cases.overturn(case, "admin")
        _uphold_after_all(cases, case, **options)
        return [round(each.seconds / 3600) for each in _last(chat, "timeout")]

    assert [reverse_twice(), reverse_twice(timeout_minutes=60), reverse_twice()] == [[10], [1], [1]]
