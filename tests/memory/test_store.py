"""The contract of a back end, and opening a store."""

import sqlite3
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from chatwarden import StoreError, StoreUnavailableError
from chatwarden.memory import open_memory
from chatwarden.store.backend import ABSENT, FOREVER, STAMP_SIZE, Listing, Write
from chatwarden.store.store import HEADER_KEY, Shelf

ONE, TWO = b"1" * 20, b"\0\xff" * 10
NUMBERS = Shelf("number", int)


@pytest.fixture
def backend(memory):
    return memory.store.backend


def test_a_commit_is_whole_or_not_at_all(backend):
    assert backend.commit([Write("a", ABSENT, ONE, 60)], [])

    assert not backend.commit(
        [Write("b", ABSENT, TWO, 60), Write("a", ABSENT, TWO, 60)], [Listing("list:x", "b", 60)]
    )
    assert backend.read(["a", "b"]) == [ONE, None]
    assert backend.count("list:x") == 0

    assert backend.commit([Write("b", None, TWO, 60), Write("a", ONE[:STAMP_SIZE], None, 0)], [])
    assert backend.read(["a", "b"]) == [None, TWO]


def test_lists_are_in_order_of_expiry_and_hold_a_key_once(backend):
    backend.commit([], [Listing("list:x", key, 60 + n) for n, key in enumerate("cabd")])
    backend.commit([], [Listing("list:x", "a", 1), Listing("list:x", "d", None)])

    assert backend.listed("list:x", 0, 10, newest_first=False) == ["c", "a", "b"]
    assert backend.listed("list:x", 1, 1, newest_first=True) == ["a"]
    assert backend.count("list:x") == 3


def test_what_has_expired_is_gone_from_the_raw_store(backend, raw):
    backend.commit([Write("a", None, ONE, 0.02)], [Listing("list:x", "a", 0.02)])
    time.sleep(0.05)

    assert backend.read(["a"]) == [None]
    assert backend.listed("list:x", 0, 10, newest_first=False) == []
    backend.scrub()
    documents, listed = raw()
    assert (set(documents), listed) == ({HEADER_KEY}, set())


def test_no_change_is_lost_among_connections(reopen):
    def count_up(store):
        for _ in range(40):
            store.run(lambda each: each.put("n", (each.get(NUMBERS, "n") or 0) + 1, 60))

    with ThreadPoolExecutor() as pool:
        list(pool.map(count_up, [reopen().store for _ in range(4)]))

    assert reopen().store.read(NUMBERS, ["n"]) == [160]


def test_a_wrong_key_is_refused_before_anything_is_written(chat, reopen, raw):
    chat.insult()
    before = raw()

    with pytest.raises(StoreError, match="made with another key"):
        reopen("another key, just as long")
    assert raw() == before


def test_a_newer_format_is_refused_by_new_and_by_running_processes(chat, backend, reopen):
    backend.commit([Write(HEADER_KEY, None, b'{"format": 2, "more": 1}', FOREVER)], [])

    for use in reopen, chat.insult:
        with pytest.raises(StoreError, match=r"format 2.*Upgrade"):
            use()


def test_a_value_moved_to_another_key_is_refused(memory, backend):
    memory.store.run(lambda each: each.put("a", 1, 60))
    backend.commit([Write("b", None, backend.read(["a"])[0], 60)], [])

    with pytest.raises(StoreError, match="damaged"):
        memory.store.read(NUMBERS, ["b"])


def test_first_uses_at_once_make_one_key_for_its_owner_alone(tmp_path):
    path = tmp_path / "new folder" / "store.db"
    with ThreadPoolExecutor() as pool:
        for each in list(pool.map(open_memory, [path] * 6)):
            each.close()

    for file in path, path.with_name("store.db.key"):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_lost_key_file_is_never_replaced(tmp_path):
    open_memory(tmp_path / "store.db").close()
    (tmp_path / "store.db.key").unlink()

    with pytest.raises(StoreError, match=r"Put store\.db\.key back"):
        open_memory(tmp_path / "store.db")
    assert not (tmp_path / "store.db.key").exists()


def test_other_files_are_left_alone(tmp_path, write):
    with closing(sqlite3.connect(tmp_path / "game.db")) as db:
        db.execute("CREATE TABLE scores (points)")

    for path in tmp_path / "game.db", write("chat.csv", "text\nhello\n" * 100):
        before = path.read_bytes()
        with pytest.raises(StoreError, match="Name another file"):
            open_memory(path)
        assert path.read_bytes() == before


@pytest.mark.parametrize("key", [None, "short"])
def test_redis_needs_a_good_key(redis_url, key):
    with pytest.raises(StoreError, match=r"CHATWARDEN_STORE_KEY.*openssl rand"):
        open_memory(redis_url, key=key)


def test_a_redis_that_is_down_is_an_error_that_passes(private_redis, chat_in, warden):
    server = private_redis("hunter2hunter2")
    with open_memory(server.url, key="k" * 32) as memory:
        chat = chat_in(memory, warden)
        chat.insult()
        server.kill()
        with pytest.raises(StoreUnavailableError) as error:
            chat.insult()
        server.start()
        chat.insult()

        assert len(chat.strikes()) == 2
    assert "hunter2" not in str(error.value)
    with pytest.raises(StoreError, match="refused the login"):
        open_memory(server.url.replace("hunter2", "other"), key="k" * 32)
