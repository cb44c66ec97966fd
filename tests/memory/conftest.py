"""Every test that takes `memory` runs on both back ends."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
import redis

from chatwarden import Event
from chatwarden.memory import RecordingWarden, open_memory

KEY = "the key of these tests"
INSULT = "you are a useless idiot"
THREAT = "i will find where you live and hurt your family"


@pytest.fixture(params=["sqlite", "redis"])
def store(request, tmp_path):
    """The settings that lead to an empty store."""
    is_redis = request.param == "redis"
    place = request.getfixturevalue("redis_url") if is_redis else str(tmp_path / "store.db")
    return {"CHATWARDEN_STORE": place, "CHATWARDEN_STORE_KEY": KEY}


@pytest.fixture
def reopen(store):
    """Opens the store as another process would."""
    opened = []

    def open_again(key=KEY):
        opened.append(open_memory(store["CHATWARDEN_STORE"], key=key))
        return opened[-1]

    yield open_again
    for each in opened:
        each.close()


@pytest.fixture
def memory(reopen):
    return reopen()


@pytest.fixture
def raw(store):
    """Returns every document and list entry, as someone without the key finds them."""

    def from_sqlite(path):
        with closing(sqlite3.connect(path)) as db:
            listed = db.execute("SELECT name, key FROM listings").fetchall()
            return dict(db.execute("SELECT key, value FROM documents")), set(listed)

    def from_redis(url):
        with redis.from_url(url) as client:
            names = {key.decode().removeprefix("chatwarden:"): key for key in client.scan_iter()}
            lists = {name for name in names if name.startswith("list:")}
            listed = {(n, key.decode()) for n in lists for key in client.zrange(names[n], 0, -1)}
            return {name: client.get(names[name]) for name in names.keys() - lists}, listed

    place = store["CHATWARDEN_STORE"]
    return lambda: from_redis(place) if "://" in place else from_sqlite(place)


class Chat:
    """Sends events whose clock starts a little while ago."""

    def __init__(self, memory, warden):
        self.memory = memory
        self.recording = RecordingWarden(memory, warden)
        self.start = datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=5)
        self._ids = count()

    def event(self, text, author="ann", at=0, **fields):
        sent_at = self.start + timedelta(seconds=at)
        return Event(
            text, **{"id": f"m{next(self._ids)}", "sent_at": sent_at, **fields}, author=author
        )

    def send(self, *events):
        return self.recording.check_events(events)

    def say(self, text, author="ann", at=0, **fields):
        return self.send(self.event(text, author, at, **fields))[0]

    def insult(self, author="ann", at=0, **fields):
        return self.say(INSULT, author, at, **fields)

    def threaten(self, author="ann", at=0, **fields):
        return self.say(THREAT, author, at, **fields)

    def strikes(self, author="ann", community="default"):
        record = self.memory.players.record(community, author)
        return [strike for strike in record.strikes if not strike.shadow]

    def announced(self):
        """The types of the effects in the outbox since the last call."""
        taken = self.memory.outbox.take("tests", 10_000)
        if taken:
            self.memory.outbox.acknowledge("tests", taken[-1])
        return [effect.type for announcement in taken for effect in announcement.effects]

    @staticmethod
    def effects(verdicts, kind):
        verdicts = verdicts if isinstance(verdicts, list) else [verdicts]
        return [effect for each in verdicts for effect in each.effects if effect.type == kind]


@pytest.fixture
def chat(memory, warden):
    return Chat(memory, warden)


@pytest.fixture(scope="session")
def chat_in():
    return Chat
