from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from chatwarden import PolicyError
from chatwarden.memory import case_id

HOUR = 3600
WEEK = 7 * 24 * HOUR


def _seconds(chat, verdicts):
    return [timeout.seconds for timeout in chat.effects(verdicts, "timeout")]


def _warn_only(chat):
    thresholds = {"insult": {"warn": 0.5, "hide": "never"}}
    chat.memory.communities.change(
        "default", lambda each: each.section("mild").update(thresholds=thresholds)
    )


def test_three_threats_or_four_insults_in_an_hour_earn_ten_minutes(chat):
    threats = [chat.threaten("ann", at) for at in (-HOUR, -HOUR / 2, 0)]
    insults = [chat.insult("bob", at) for at in (-HOUR, -HOUR / 2, -60, 0)]

    for verdicts in threats, insults:
        assert _seconds(chat, verdicts[:-1]) == []
        (timeout,) = chat.effects(verdicts[-1], "timeout")
        assert timeout.until == chat.start + timedelta(minutes=10)
        (notice,) = chat.effects(verdicts[-1], "notify")
        assert "10 minutes" in notice.text
    assert "may lead to a timeout" in chat.effects(insults[1], "notify")[0].text


def test_a_reason_never_claims_a_step_that_was_narrowly_missed(chat):
    chat.threaten(at=-60)
    chat.insult(at=-30)

    # 4 + 3 + 3, of which a little has faded.
    just_short, over = chat.insult(), chat.insult()

    assert just_short.reasons[-1].endswith("reached 5 points, which earns a last warning.")
    assert over.reasons[-1].endswith("reached 10 points, which earns a timeout of 10 minutes.")


def test_timeouts_grow_to_a_day_and_then_a_person_is_called_once(chat):
    verdicts = [chat.insult(at=at) for at in range(150)]

    assert _seconds(chat, verdicts) == [600, HOUR, 6 * HOUR, 24 * HOUR]
    assert [call.topic for call in chat.effects(verdicts, "case")] == ["repeated_abuse"]
    assert len(chat.strikes()) == 100


def test_points_halve_in_a_week(chat):
    for _ in range(3):
        chat.insult(at=-WEEK)

    record = chat.memory.players.record("default", "ann")
    assert record.points(chat.start.timestamp()) == pytest.approx(4.5)
    assert _seconds(chat, chat.insult()) == []


def test_warnings_names_and_self_harm_never_lead_to_a_timeout(chat):
    _warn_only(chat)
    verdicts = [chat.insult(channel="mild") for _ in range(30)]
    verdicts += [chat.say("H1tl3r", kind="name") for _ in range(5)]
    verdicts += [chat.say("i want to kill myself") for _ in range(5)]
    verdicts.append(chat.insult())

    assert {each.action for each in verdicts} == {"warn", "block", "allow", "hide"}
    assert _seconds(chat, verdicts) == []
    assert len(chat.strikes()) == 31


def test_a_flood_of_warnings_or_of_old_events_pushes_out_no_strike(chat):
    _warn_only(chat)
    for _ in range(3):
        chat.insult()
    text = chat.memory.cases.of_player("default", "ann")[0].text
    chat.send(*(chat.event(text, at=1, channel="mild") for _ in range(110)))
    chat.send(*(chat.event(text, at=-100 * WEEK) for _ in range(110)))

    assert chat.memory.players.record("default", "ann").points(chat.start.timestamp()) >= 9


@pytest.mark.parametrize("year", [1, 1970, 9999])
def test_a_wrong_clock_neither_wipes_nor_inflates_a_record(chat, year):
    chat.insult()
    chat.insult()

    verdict = chat.insult(sent_at=datetime(year, 1, 1, tzinfo=UTC))

    points = chat.memory.players.record("default", "ann").points(datetime.now(UTC).timestamp())
    assert points == pytest.approx(9 if year == 9999 else 6, abs=0.01)
    assert _seconds(chat, verdict) == []


def test_records_are_kept_by_community(chat):
    verdicts = [chat.insult(community=name) for name in "aabbcc"]

    assert _seconds(chat, verdicts) == []
    assert len(chat.strikes(community="a")) == 2


def test_an_event_delivered_again_gets_its_first_verdict_whatever_the_rules_say_by_now(chat):
    events = [chat.event("you absolute clown, idiot"), chat.event("visit goldshop")]
    first = chat.send(*events)
    rules = {"preset": "relaxed", "blocked_terms": ["goldshop"]}
    chat.memory.communities.change("default", lambda each: each.policy.update(rules))

    again = chat.send(*events)

    assert again[0] == first[0]
    assert (again[1].action, again[1].effects) == ("allow", ())
    assert len(chat.strikes()) == 1


def test_an_edit_is_judged_again_and_counts_once(chat):
    assert chat.say("hello", id="m").action == "allow"
    edits = [chat.insult(id="m", revision=revision) for revision in range(1, 6)]
    edits.append(chat.threaten(id="m", revision=6))
    assert chat.say("hello", id="m", revision=7).action == "allow"

    assert [strike.action for strike in chat.strikes()] == ["escalate"]
    assert len(chat.effects(edits, "delete")) == 6
    assert len(chat.effects(edits, "notify")) == 2
    assert len(chat.memory.cases.get(case_id(edits[0])).evidence) == 6


def test_ids_that_are_counted_by_match_do_not_collide(chat):
    verdicts = [chat.insult(who, id="1", channel=match) for who in ("ann", "bob") for match in "xy"]

    assert [each.author for each in verdicts] == ["ann", "ann", "bob", "bob"]
    assert len(chat.strikes("ann")) == len(chat.strikes("bob")) == 2


def test_without_an_id_the_time_tells_a_repeat(chat):
    event = chat.event("you are a useless idiot", id=None)
    chat.send(event, event)
    assert len(chat.strikes()) == 1

    chat.send(*[replace(event, sent_at=None)] * 2)
    assert len(chat.strikes()) == 3


def test_shadow_mode_tells_what_would_happen_and_adds_no_live_strike(chat):
    communities = chat.memory.communities
    communities.change("default", lambda each: setattr(each, "shadow", True))
    verdicts = [chat.threaten() for _ in range(3)] + [chat.say("i want to kill myself")]
    communities.change("default", lambda each: setattr(each, "shadow", False))

    assert {effect.type for each in verdicts for effect in each.effects} == {"case"}
    assert "timeout of 10 minutes" in " ".join(verdicts[2].reasons)
    assert chat.strikes() == []
    assert _seconds(chat, chat.threaten()) == []


def test_a_dry_run_leaves_no_strike_and_no_case(chat):
    verdicts = [chat.threaten(dry_run=True) for _ in range(5)]

    assert {(each.action, each.effects) for each in verdicts} == {("escalate", ())}
    assert chat.strikes() == list(chat.memory.cases.find()) == []


def test_linked_accounts_share_one_record_until_they_are_parted(chat):
    players = chat.memory.players
    chat.insult("game")
    chat.insult("discord")
    players.link("default", "game", "discord")
    players.link("default", "alt", "discord")
    chat.insult("alt")

    (timeout,) = chat.effects(chat.insult("discord"), "timeout")
    assert timeout.author == "discord"
    assert len(chat.memory.cases.of_player("default", "game")) == 4

    players.unlink("default", "alt")
    assert (len(chat.strikes("alt")), len(chat.strikes("game"))) == (1, 3)


def test_a_pardon_clears_the_record_and_lifts_the_timeout(chat):
    for _ in range(4):
        chat.insult()

    assert chat.memory.players.pardon("default", "ann", "mod") == 4
    assert chat.announced() == ["lift_timeout"]
    assert chat.strikes() == []


def test_a_policy_sets_its_own_ladder(memory, chat_in, under):
    policy = "[strikes]\nhide = 5\nladder = [{points = 5, timeout_minutes = 2}]"
    chat = chat_in(memory, under(policy))

    assert _seconds(chat, chat.insult()) == [120]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("[strikes]\nhalf_life = 3", "Did you mean half_life_days"),
        ("[strikes]\nhide = -1", "strikes.hide must be a number"),
        ("[strikes]\nladder = [10]", "list of steps"),
        ("[strikes]\nladder = [{points = 9}, {points = 3}]", "out of order"),
        ("[strikes]\nladder = [{points = 9, case = 'yes'}]", "true or false"),
        ("[context]\nsplit_seconds = nan", "context.split_seconds must be a number"),
        ("[context]\npreset = 'strict'", "Move it above"),
    ],
)
def test_a_bad_table_is_refused_by_name(under, policy, message):
    with pytest.raises(PolicyError, match=message):
        under(policy)
