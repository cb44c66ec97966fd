from concurrent.futures import ThreadPoolExecutor

import pytest

from chatwarden.clock import DAY
from chatwarden.memory import Status, case_id
from chatwarden.memory.case import CASES


@pytest.fixture
def overview(memory):
    return memory.overview


def _ids(page):
    return [case.id for case in page.cases]


def _counts(overview, community=None):
    return {cell[1:]: size for cell, size in overview.counts(community).items()}


def test_the_queue_is_worst_first_across_communities_and_pages(chat, overview):
    name = case_id(chat.say("Admin Sam", kind="name"))
    harmless = chat.recording.report(chat.event("gg wp", "bob"), "cy").id
    appeal = chat.memory.cases.appeal(case_id(chat.insult(community="eu")), "ann").id
    threats = [case_id(chat.threaten(f"p{n}", community=f"c{n % 2}")) for n in range(3)]
    concern = case_id(chat.say("i want to kill myself", "dee"))
    chat.insult("eve")

    pages = [overview.queue(start=start, most=2) for start in range(0, 10, 2)]

    in_order = [concern, *threats, appeal, harmless, name]
    assert [each for page in pages for each in _ids(page)] == in_order
    assert pages[0].waiting == {"chat": 5, "appeals": 1, "names": 1}
    assert _ids(overview.queue("c0")) == threats[::2]
    assert _ids(overview.queue(lane="chat", start=3)) == [threats[2], harmless]


def test_a_case_is_in_one_place_for_as_long_as_it_is_open(chat, overview):
    cases, case = chat.memory.cases, case_id(chat.threaten())

    def lanes():
        waiting = overview.queue(most=0).waiting
        assert waiting == overview.queue("default", most=0).waiting
        return [lane for lane, size in waiting.items() for _ in range(size)]

    assert lanes() == ["chat"]
    cases.appeal(case, "ann")
    assert lanes() == ["appeals"]
    cases.uphold(case, "mod")
    assert lanes() == []
    cases.reopen(case, "mod")
    assert lanes() == ["appeals"]
    chat.memory.forget_player("ann")
    assert lanes() == []


def test_a_raid_waits_as_one_case_and_counts_as_its_messages(chat, overview):
    for number in range(6):
        chat.threaten(f"p{number}")

    (raid,) = overview.queue().cases
    assert sum(overview.queue(most=0).waiting.values()) == 1
    chat.memory.cases.overturn(raid.id, "mod")

    assert _counts(overview) == {("escalate", "threat", "overturned"): 6}


def test_a_message_counts_once_as_it_now_stands(chat, overview):
    cases, event = chat.memory.cases, chat.event("you are a useless idiot")
    chat.send(event, event)
    chat.send(event)
    chat.say("gg wp")
    chat.insult(dry_run=True)
    chat.insult("bob", id="edited", community="eu")
    edited = case_id(chat.threaten("bob", id="edited", revision=1, community="eu"))
    cases.overturn(edited, "mod")
    cases.reopen(edited, "mod")
    cases.uphold(edited, "mod")

    assert _counts(overview, "default") == {("hide", "insult", "undecided"): 1}
    assert _counts(overview, "eu") == {("escalate", "threat", "upheld"): 1}


def test_counts_go_by_the_day_of_sending_and_add_up_over_threads(chat, overview):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: chat.insult(f"p{n}", -DAY * (n % 2), channel=str(n)), range(8)))

    today = chat.start.timestamp() // DAY
    assert {cell.day: size for cell, size in overview.counts().items()} == {today: 4, today - 1: 4}


def test_what_an_earlier_release_decides_or_erases_leaves_the_queue(chat, overview):
    decided, erased, waiting = (case_id(chat.threaten(name)) for name in ("ann", "bob", "cy"))
    store = chat.memory.store

    def as_it_would(transaction):
        case = transaction.get(CASES, key := store.key(CASES, decided))
        case.status, case.queued, case.counted = Status.UPHELD, "", None
        transaction.put(key, case, DAY)
        transaction.delete(store.key(CASES, erased))

    store.run(as_it_would)

    assert _ids(overview.queue()) == [waiting]
    assert overview.queue().waiting["chat"] == 1
