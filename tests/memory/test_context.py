import pytest

from chatwarden.memory import Status, case_id


def _type(chat, pieces, author="ann", **fields):
    return [chat.say(text, author, at, **fields) for at, text in enumerate(pieces)]


@pytest.mark.parametrize(
    "pieces",
    [["k", "y", "s"], ["i", "d", "i", "o", "t"], ["mo", "ron"], ["go", "ki", "ll yourself"]],
)
@pytest.mark.parametrize("before", ["nice one", "ok", "lol"])
def test_split_abuse_is_caught_with_one_strike(chat, before, pieces):
    verdicts = _type(chat, [before, *pieces])

    deleted = {effect.message for effect in chat.effects(verdicts, "delete")}
    assert {each.id for each in verdicts[-2:]} <= deleted
    assert verdicts[0].id not in deleted
    assert len(chat.effects(verdicts, "notify")) == len(chat.strikes()) == 1


def test_the_effects_cover_every_piece_and_so_does_undoing_them(chat):
    verdicts = _type(chat, ["gg", "k", "y", "s", "lol"])

    assert [each.action != "allow" for each in verdicts] == [False, False, False, True, False]
    assert [each.message for each in chat.effects(verdicts, "delete")] == ["m1", "m2", "m3"]
    assert [(span.start, span.end) for span in verdicts[3].spans] == [(0, 1)]
    chat.memory.cases.overturn(case_id(verdicts[3]), "mod")
    assert chat.announced().count("restore") == 3


@pytest.mark.parametrize(
    "last",
    [
        {"author": "bob"},
        {"channel": "other"},
        {"community": "other"},
        {"at": 60},
        {"dry_run": True},
    ],
    ids=str,
)
def test_pieces_that_are_apart_are_not_joined(chat, last):
    _type(chat, "ky")

    assert chat.say("s", **{"at": 2} | last).action == "allow"


def test_others_may_speak_between_the_pieces(chat):
    events = [chat.event(text, who) for piece in "kys" for text, who in ((piece, "a"), ("?", "b"))]

    assert [each.author for each in chat.effects(chat.send(*events), "delete")] == ["a"] * 3


@pytest.mark.parametrize(
    "pieces",
    [
        ["k", "that was a rather long message, in between the others", "y", "s"],
        ["kill", "the healer", "you", "go left"],
        ["i am gay", "and you?", "lol"],
        ["shit", "my bad", "you", "ok?"],
        ["g", "g", "w", "p"],
        ["pass", "hole", "is open"],
    ],
)
def test_innocent_neighbours_stay_innocent(chat, pieces):
    assert {each.action for each in _type(chat, pieces)} == {"allow"}


def test_a_split_blocked_term_is_found(chat):
    rules = {"blocked_terms": ["free skins"]}
    chat.memory.communities.change("default", lambda each: each.policy.update(rules))

    assert len(chat.effects(_type(chat, ["free", "skins"]), "delete")) == 2


def test_context_survives_a_restart_and_takes_a_piece_once(chat, chat_in, reopen, warden):
    k, y, s = (chat.event(text) for text in "kys")
    chat.send(k, y, k)

    verdicts = chat_in(reopen(), warden).send(y, s, k, s)

    assert [len(chat.effects(each, "delete")) for each in verdicts] == [0, 3, 0, 3]
    assert len(chat.strikes()) == 1


def test_a_late_or_edited_piece_takes_its_place(chat):
    chat.say("k", "ann", 0), chat.say("s", "ann", 2)
    assert chat.say("y", "ann", 1).action != "allow"

    middle = _type(chat, "kos", "bob")[1]
    assert chat.say("y", "bob", 9, id=middle.id, revision=1).action != "allow"


def test_context_is_bounded(chat, raw):
    def size_after(messages):
        chat.send(*(chat.event(f"go {n % 10}", id=f"{n:06}") for n in messages))
        return sum(map(len, raw()[0].values()))

    assert size_after(range(100)) == size_after(range(100, 1000))


@pytest.mark.parametrize(
    "text", ["you are all useless idiots", "i will find where you live and kill you all"]
)
def test_a_raid_opens_one_case(chat, text):
    verdicts = [chat.say(f"{text} {n:x}z{n * 7}", f"p{n % 50}", n / 10) for n in range(200)]

    (raid,) = chat.memory.cases.find(status=Status.OPEN)
    *forerunners, call = chat.effects(verdicts, "case")
    assert (call.topic, call.case) == ("raid", raid.id)
    assert set(call.replaces) == {each.case for each in forerunners}
    assert len(chat.memory.cases.members(raid)) == len(chat.effects(verdicts, "delete")) == 200


def test_a_raid_that_turns_to_threats_calls_again(chat):
    opening = "you are all useless idiots and this whole server is a pile of garbage"
    chat.send(*(chat.event(opening, f"p{n}") for n in range(6)))
    rules = {"thresholds": {"insult": {"escalate": 0.9}}}
    chat.memory.cases.uphold(next(chat.memory.cases.find(status=Status.OPEN)).id, "mod")
    chat.memory.communities.change("default", lambda each: each.policy.update(rules))

    verdicts = chat.send(*(chat.event(opening, f"q{n}") for n in range(6)))

    assert [call.topic for call in chat.effects(verdicts, "case")] == ["raid"]


@pytest.mark.parametrize(
    "event",
    [
        lambda n: {"text": "gg", "author": f"p{n}"},
        lambda n: {"text": "idiot", "author": f"p{n % 3}"},
        lambda n: {"text": "idiot", "author": f"p{n}", "channel": f"match {n}"},
        lambda n: {"text": "idiot", "author": f"p{n}", "at": -100 * n},
        lambda n: {"text": "you are all useless idiots", "author": f"p{n}", "community": str(n)},
    ],
    ids=["harmless", "few accounts", "strangers", "slow", "other communities"],
)
def test_what_is_no_raid(chat, event):
    chat.send(*(chat.event(**event(n)) for n in range(10)))

    assert list(chat.memory.cases.find(status=Status.OPEN)) == []


def test_overturning_a_raid_takes_back_every_strike_with_one_notice_each(chat):
    chat.send(
        *(chat.event("idiot", f"p{n % 6}", channel=str(n), source="discord") for n in range(24))
    )
    (raid,) = chat.memory.cases.find(status=Status.OPEN)

    chat.memory.cases.overturn(raid.id, "mod")

    announced = chat.announced()
    assert [announced.count(kind) for kind in ("restore", "lift_timeout", "notify")] == [24, 6, 6]
    assert all(chat.strikes(f"p{n}") == [] for n in range(6))
