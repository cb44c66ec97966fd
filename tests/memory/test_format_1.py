"""A store as release 0.2.0 wrote it. Later releases must open this file, so never remake it."""

import shutil
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
import redis

from chatwarden.memory import Status

NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)


@pytest.fixture
def chat(store, tmp_path, reopen, chat_in, warden):
    """With nothing expired, and in Redis laid out as format 1 has it."""
    file = shutil.copy(
        Path(__file__).with_name("format_1") / "store.sqlite3", tmp_path / "store.db"
    )
    with closing(sqlite3.connect(file)) as db, db:
        for table in "documents", "listings":
            db.execute(
                f"UPDATE {table} SET expires = expires + ?", [time.time() - NOON.timestamp()]
            )
        documents = db.execute("SELECT key, value FROM documents").fetchall()
        listings = db.execute("SELECT name, key, expires FROM listings").fetchall()
    if "://" in store["CHATWARDEN_STORE"]:
        with redis.from_url(store["CHATWARDEN_STORE"]) as client:
            client.mset({f"chatwarden:{key}": value for key, value in documents})
            for name, key, expires in listings:
                client.zadd(f"chatwarden:{name}", {key: expires})
    chat = chat_in(reopen(), warden)
    chat.start = NOON
    return chat


def test_settings_and_records_are_whole(chat):
    memory = chat.memory
    settings, record = memory.communities.get("eu"), memory.players.record("eu", "ann-discord")

    assert memory.communities.ids() == ["eu", "trial"]
    assert (settings.version, settings.moderators, settings.notes) == (2, "123", {"door": "kept"})
    assert memory.communities.get("eu", 1).policy == settings.policy
    assert chat.say("goldshop", community="eu").action == "hide"
    assert memory.communities.get("trial").shadow
    assert memory.marks.has("eu", "told")
    assert record.points(NOON.timestamp()) == pytest.approx(12, abs=0.01)
    assert [each.until - NOON.timestamp() for each in record.timeouts(NOON.timestamp())] == [900]


def test_cases_and_the_outbox_are_whole(chat):
    cases = chat.memory.cases
    (split,) = cases.find("eu", Status.OVERTURNED)
    waiting = {case.topic: case for case in cases.find("eu", Status.OPEN)}

    assert (split.text, split.notes, split.latest.verdict.action) == (
        "k y s",
        {"card": "17"},
        "escalate",
    )
    assert [(each.by, each.note) for each in split.history[1:]] == [
        ("bob", "a typo"),
        ("mod", "agreed"),
    ]
    assert list(waiting) == ["self_harm", "raid", "report"]
    assert len(cases.members(waiting["raid"])) == 5
    assert [each.outcome for each in chat.memory.outbox.after(0)[:1]] == ["appealed"]
    assert [each.outcome for each in chat.memory.outbox.after(1)] == [
        "overturned",
        "upheld",
        "reported",
    ]
    assert chat.memory.forget_player("ann").cases == 5


def test_its_cases_join_the_queue_and_the_counts_once(chat, monkeypatch):
    # A case holds its own expiry, which the fixture cannot move.
    clock = SimpleNamespace(time=lambda: NOON.timestamp() + 3600, monotonic=time.monotonic)
    monkeypatch.setattr("chatwarden.store.store.time", clock)
    cases, overview = chat.memory.cases, chat.memory.overview
    cases.overturn(cases.of_player("eu", "ann")[-1].id, "mod")
    chat.threaten("new", community="eu")
    before = {case.id: (case.status, case.evidence, case.history) for case in cases.find()}

    overview.catch_up()
    overview.catch_up()

    queue, counts = overview.queue("eu").cases, overview.counts()
    assert [case.topic for case in queue] == ["self_harm", "threat", "raid", "report"]
    assert counts.total() == len(before) - 1
    assert sum(size for cell, size in counts.items() if cell.outcome == "overturned") == 2
    assert {case.id: (case.status, case.evidence, case.history) for case in cases.find()} == before


def test_identities_context_and_raids_carry_on(chat):
    where = {"community": "eu", "channel": "lobby"}

    again = chat.insult("ann", 300, id="a3", **where)
    completed = chat.say("s", "eve", 501, **where)
    raider = chat.say("you are all useless morons", "p5", 502, **where)

    assert [each.seconds for each in chat.effects(again, "timeout")] == [600]
    assert len(chat.strikes("ann", "eu")) == 4
    assert [each.message for each in chat.effects(completed, "delete")][:2] == ["ek", "ey"]
    assert "raid" in " ".join(raider.reasons)
