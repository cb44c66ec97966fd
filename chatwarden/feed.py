"""What the worker leaves in Redis: answers by event id, and a stream of verdicts to act on.

Neither holds text or a player's id. A stream entry is an encrypted pointer to a case.
"""

import math
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import NamedTuple

import msgspec

from .clock import DAY
from .errors import SettingsError
from .events import is_from_discord
from .memory import Case, Memory, Status
from .memory.arrival import Arrival
from .memory.case import CASES
from .memory.identity import answer_name
from .store.redis import PREFIX, RedisBackend
from .verdicts import NameAction, Verdict

STREAM = f"{PREFIX}actions"

_CHAT_ANSWER_SECONDS = 60
# Longer than Kafka keeps an event, and so longer than it can deliver one again.
_MARKER_SECONDS = 2 * DAY
_TAKEN_OVER_AFTER_MS = 30_000


class Answer(msgspec.Struct, frozen=True, gc=False):
    """What a game should do with a message or name. In shadow mode that is `allow`."""

    action: str
    revision: int
    decided: bool
    # Tells two texts under one id apart.
    event: str


class Pending(NamedTuple):
    """A verdict that needs action, and its case as it stands now."""

    entry: bytes
    verdict: Verdict
    case: Case


def answer_key(community: str, event_id: str) -> str:
    return PREFIX + answer_name(community, event_id)


class Feed:
    def __init__(self, memory: Memory) -> None:
        if not isinstance(backend := memory.store.backend, RedisBackend):
            raise SettingsError(
                "Verdicts from the stream come through Redis. Set CHATWARDEN_STORE to it."
            )
        self._store, self._backend, self._redis = memory.store, backend, backend.client
        self._script = self._redis.register_script(
            (files("chatwarden.store") / "feed.lua").read_text()
        )
        self._encode = msgspec.json.Encoder().encode

    def publish(self, arrivals: Sequence[Arrival], verdicts: Sequence[Verdict]) -> None:
        """It is safe to repeat: an event goes on the stream once."""
        answers, entries = [], []
        for arrival, verdict in zip(arrivals, verdicts, strict=True):
            if arrival.event.dry_run:
                continue
            # No game waits for Discord's events, and their ids must not be stored as they are.
            if not is_from_discord(arrival.event.source):
                action = "allow" if arrival.shadow else verdict.action
                answers.append(self._answer(verdict, arrival.identity, action, decided=False))
            if verdict.needs_action:
                marker = f"{PREFIX}fed:{self._store.vault.hash(arrival.identity)}"
                pointer = self._store.vault.seal(
                    STREAM, self._encode([arrival.case, arrival.identity])
                )
                entries.append((marker, b64encode(pointer).decode(), _MARKER_SECONDS))
        self._write(answers, entries)

    def publish_decisions(self, cases: Iterable[Case]) -> None:
        answers = []
        for case in cases:
            if case.has_answer and case.latest and case.is_decided and not case.shadow:
                verdict, identity = case.latest.verdict, case.latest.identity
                answers.append(self._answer(verdict, identity, _final_action(case), decided=True))
        self._write(answers, [])

    def _answer(
        self, verdict: Verdict, identity: str, action: str, *, decided: bool
    ) -> tuple[str, str, int]:
        event = self._store.vault.hash(identity)[:12]
        answer = self._encode(Answer(action, verdict.revision, decided, event)).decode()
        if decided or verdict.action == NameAction.REVIEW:
            seconds = math.ceil(self._store.retention)
        else:
            seconds = DAY if verdict.kind == "name" else _CHAT_ANSWER_SECONDS
        return answer_key(verdict.community, str(verdict.id)), answer, seconds

    def _write(self, *changes: list[tuple[str, str, int]]) -> None:
        oldest = int(1000 * (time.time() - self._store.retention))
        with self._backend.guarded():
            self._script(args=[STREAM, oldest, msgspec.msgpack.encode(changes)])

    def take(
        self, group: str, consumer: str, *, restart: bool = False, most: int = 500, wait: float = 1
    ) -> list[Pending]:
        """Return new verdicts, waiting up to `wait` seconds (under 10) for the first.

        Those that a consumer has left unacknowledged for 30 seconds come again. After a `restart`
        they come at once, and nothing new does.
        """
        while True:
            with self._backend.guarded():
                entries = self._read(group, consumer, restart, most, wait)
            pending = self._resolve(entries)
            # Their cases have expired or were erased.
            self._acknowledge(group, entries.keys() - {each.entry for each in pending})
            if pending or not entries:
                return pending

    def _read(
        self, group: str, consumer: str, restart: bool, most: int, wait: float
    ) -> dict[bytes, bytes]:
        commands = self._redis.pipeline(transaction=False)
        # Each time, in case Redis has come back empty. That the group exists is no error.
        commands.xgroup_create(STREAM, group, "0", mkstream=True)
        commands.xautoclaim(
            STREAM, group, consumer, 0 if restart else _TAKEN_OVER_AFTER_MS, count=most
        )
        if isinstance(claimed := commands.execute(raise_on_error=False)[1], Exception):
            raise claimed
        entries = claimed[1]
        if not entries and not restart:
            block = max(1, int(1000 * wait))
            for _, new in self._redis.xreadgroup(group, consumer, {STREAM: ">"}, most, block):
                entries = new
        return {entry: fields[b"entry"] for entry, fields in entries}

    def _resolve(self, entries: dict[bytes, bytes]) -> list[Pending]:
        store = self._store
        pointers = {
            entry: msgspec.json.decode(store.vault.open(STREAM, b64decode(sealed)))
            for entry, sealed in entries.items()
        }
        found = store.read(CASES, (store.key(CASES, case) for case, _ in pointers.values()))
        cases = {case.id: case for case in found}
        return [
            Pending(entry, evidence.verdict, cases[case])
            for entry, (case, identity) in pointers.items()
            if case in cases
            for evidence in cases[case].evidence
            if evidence.identity == identity and not evidence.reported
        ]

    def acknowledge(self, group: str, done: Iterable[Pending]) -> None:
        self._acknowledge(group, {each.entry for each in done})

    def _acknowledge(self, group: str, entries: set[bytes]) -> None:
        if entries:
            with self._backend.guarded():
                self._redis.xack(STREAM, group, *entries)


def _final_action(case: Case) -> str:
    if case.kind == "name":
        return NameAction.BLOCK if case.status is Status.UPHELD else NameAction.ALLOW
    return "hide" if case.hidden else "allow"
