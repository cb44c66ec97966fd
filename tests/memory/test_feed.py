import json

import pytest
import redis

from chatwarden import feed as feed_module
from chatwarden.feed import Feed, answer_key
from chatwarden.memory import case_id

pytestmark = pytest.mark.parametrize("store", ["redis"], indirect=True)


@pytest.fixture
def feed(memory):
    return Feed(memory)


@pytest.fixture
def client(redis_url):
    with redis.from_url(redis_url) as each:
        yield each


@pytest.fixture
def publish(chat, feed):
    def run(*events):
        arrivals = chat.recording.judge(events)
        feed.publish(arrivals, verdicts := chat.recording.record(arrivals))
        return verdicts

    return run


def _action(client, event_id, community="default"):
    return json.loads(client.lindex(answer_key(community, event_id), 0))["action"]


def test_what_needs_action_is_on_the_stream_once_until_it_is_acknowledged(
    chat, feed, publish, monkeypatch
):
    events = [chat.event("gg"), chat.event("you useless idiot"), chat.event("idiot", dry_run=True)]
    verdicts = publish(*events)
    publish(*events)

    (taken,) = feed.take("bot", "one", wait=0)
    assert taken.verdict == verdicts[1]
    assert feed.take("bot", "two", wait=0) == []
    assert feed.take("bot", "one", restart=True) == [taken]
    monkeypatch.setattr(feed_module, "_TAKEN_OVER_AFTER_MS", 0)
    assert feed.take("bot", "two", wait=0) == [taken]

    feed.acknowledge("bot", [taken])
    assert feed.take("bot", "one", restart=True) == []


def test_the_feed_shows_no_player_and_drops_a_forgotten_one(chat, feed, publish, client):
    name = chat.event("H1tl3r", "mallory", id="name:mallory", kind="name", source="discord")
    publish(chat.event("you useless idiot", "mallory"), name)
    feed.publish_decisions([chat.memory.cases.uphold(case_id(name), "mod")])
    client.config_set("rdbcompression", "no")

    dump = b"".join(key + client.dump(key) for key in client.scan_iter())
    assert b"mallory" not in dump
    assert b"idiot" not in dump

    chat.memory.forget_player("mallory")
    assert feed.take("bot", "one", wait=0) == []


@pytest.mark.parametrize("whole_community", [False, True])
def test_erasure_leaves_no_answer_that_waits_for_a_review(chat, publish, client, whole_community):
    for community in "eu:1", "us":
        publish(chat.event("Admin Sam", id="n", kind="name", community=community))
        assert _action(client, "n", community) == "review"

    if whole_community:
        chat.memory.forget_community("eu:1")
    else:
        chat.memory.forget_player("ann", "eu:1")

    assert not client.exists(answer_key("eu:1", "n"))
    assert _action(client, "n", "us") == "review"


def test_an_answer_follows_edits_and_decisions_but_not_redeliveries(chat, feed, publish, client):
    first, edit = chat.event("gg", id="m"), chat.event("you useless idiot", id="m", revision=1)
    publish(first, edit, first)
    assert _action(client, "m") == "hide"

    feed.publish_decisions([chat.memory.cases.overturn(case_id(edit), "mod")])
    publish(edit, first)
    assert _action(client, "m") == "allow"


def test_an_approval_does_not_pass_to_another_name_under_the_same_id(chat, feed, publish, client):
    first, second = (chat.event(name, id="n", kind="name") for name in ("H1tl3r", "[FU]CKERS"))
    publish(first)
    approved = chat.memory.cases.overturn(case_id(first), "mod")

    publish(second)
    feed.publish_decisions([approved])

    assert _action(client, "n") == "block"


def test_in_shadow_mode_the_answer_is_allow(chat, publish, client):
    chat.memory.communities.change("a:b", lambda each: setattr(each, "shadow", True))

    publish(
        chat.event("idiot", id="c", community="a:b"), chat.event("idiot", id="b:c", community="a")
    )

    assert (_action(client, "c", "a:b"), _action(client, "b:c", "a")) == ("allow", "hide")
