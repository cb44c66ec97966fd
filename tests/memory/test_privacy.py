import time

import pytest

from chatwarden import CaseError
from chatwarden.memory import Status, case_id

SECRETS = (b"mallory", b"m-alt", b"zebra")


@pytest.fixture
def busy(chat):
    """A player has left a trace in every kind of document."""
    cases = chat.memory.cases
    chat.memory.players.link("eu-west", "mallory", "m-alt")
    for player in "a", "b", "c", "m-alt", "mallory":
        chat.say(
            "you are all useless zebra idiots" if len(player) > 1 else "you are all useless idiots",
            player,
            community="eu-west",
            channel="lobby",
        )
    case = case_id(chat.say("zebra, you moron", "mallory", community="eu-west"))
    cases.appeal(case, "mallory", note="zebra")
    cases.overturn(case, "mod")
    chat.say("H1tl3r zebra", "mallory", kind="name")
    chat.say("zebra", "mallory", community="quiet")
    chat.say("zebra", "mallory", dry_run=True)
    chat.recording.report(chat.event("hello", "a"), "mallory", "zebra")
    chat.memory.players.pardon("eu-west", "mallory", "mod")
    return chat


def _decrypted(memory, documents):
    vault = memory.store.vault
    return b"".join(vault.open(key, value) for key, value in documents.items() if key != "header")


def test_the_raw_store_shows_no_text_and_no_id(busy, raw, tmp_path):
    files = b"".join(file.read_bytes() for file in tmp_path.iterdir())

    for secret in (*SECRETS, b"eu-west", b"lobby"):
        assert secret in _decrypted(busy.memory, raw()[0])
        assert secret not in repr(raw()).encode() + files


def test_nothing_is_left_of_a_forgotten_player(busy, raw, tmp_path):
    memory, (before, _) = busy.memory, raw()

    erased = memory.forget_player("mallory")

    documents, listed = raw()
    assert erased.communities == {"eu-west", "default", "quiet"}
    assert (erased.accounts, erased.cases) == ({"mallory", "m-alt"}, 4)
    assert not [secret for secret in SECRETS if secret in _decrypted(memory, documents)]
    assert {key for _, key in listed} <= documents.keys()
    own_lists = {memory.store.list_name("person", name, "mallory") for name in erased.communities}
    assert own_lists.isdisjoint(name for name, _ in listed)
    files = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert not [
        key for key, value in before.items() if documents.get(key) != value and value[:40] in files
    ]


def test_forgetting_one_player_leaves_the_others_whole(busy):
    busy.memory.forget_player("mallory", "eu-west")

    assert len(busy.strikes("a", "eu-west")) == 1
    assert [case.text for case in busy.memory.cases.of_player("default", "mallory")] == [
        "H1tl3r zebra"
    ]
    (raid,) = busy.memory.cases.find("eu-west", Status.OPEN)
    assert busy.memory.cases.overturn(raid.id, "mod").text == ""
    assert busy.strikes("a", "eu-west") == []


def test_a_forgotten_community_leaves_only_what_expires_in_minutes(chat, raw):
    chat.memory.communities.change("eu", lambda each: each.policy.update(preset="strict"))
    chat.memory.cases.overturn(case_id(chat.threaten(community="eu")), "mod")

    chat.memory.forget_community("eu")

    documents, listed = raw()
    assert {key.split(":")[0] for key in documents} == {
        "header",
        "announced",
        "context",
        "sightings",
    }
    assert listed == set()


def test_text_expires_and_a_decision_does_not_prolong_it(chat_in, reopen, warden, monkeypatch, raw):
    monkeypatch.setenv("CHATWARDEN_RETENTION_DAYS", str(1 / 86400))
    chat = chat_in(reopen(), warden)
    event = chat.event("you are a useless idiot", "ann")
    case = chat.memory.cases.get(case_id(chat.send(event)[0]))
    monkeypatch.delenv("CHATWARDEN_RETENTION_DAYS")
    reopen().cases.attach(case.id, "card", "17")

    time.sleep(max(0, case.expires_at.timestamp() - time.time()) + 0.2)

    with pytest.raises(CaseError, match="expired"):
        reopen().cases.get(case.id)
    assert not [key for key in raw()[0] if key.startswith("case:")]
    assert len(chat.strikes()) == 1


def test_text_that_is_not_valid_unicode_is_still_recorded(chat):
    verdict = chat.say("you useless idiot \ud800")

    assert chat.memory.cases.get(case_id(verdict)).text == "you useless idiot ?"
