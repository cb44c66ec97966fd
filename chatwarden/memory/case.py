"""A case: the evidence on one message, and who did what about it."""

from datetime import datetime
from enum import StrEnum

import msgspec

from ..clock import to_datetime
from ..events import Kind, is_from_discord
from ..policy.strikes import StrikeRules
from ..store.store import Shelf, Transaction
from ..verdicts import Span, Verdict
from . import lists
from .arrival import Arrival
from .ranking import lists_for, place_of
from .tallies import recount

_MOST_REVISIONS = 20
VIEWS = ("urgent", "waiting", "decided")


class Status(StrEnum):
    # Evidence of an automatic action, which nobody has to look at.
    KEPT = "kept"
    OPEN = "open"
    UPHELD = "upheld"
    OVERTURNED = "overturned"


class Message(msgspec.Struct, frozen=True, gc=False):
    id: str | None
    text: str
    spans: tuple[Span, ...]


class Evidence(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """One revision as it was judged. A split message has several pieces."""

    identity: str
    sent_at: datetime
    messages: tuple[Message, ...]
    verdict: Verdict
    # It came from a player's report, so nothing was done about it.
    reported: bool = False


class Entry(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """`by` is None for chatwarden itself, and for a person who has been forgotten."""

    at: datetime
    did: str
    by: str | None = None
    note: str = ""


class Case(msgspec.Struct, omit_defaults=True):
    id: str
    community: str
    kind: Kind
    channel: str | None
    # None for a raid, whose evidence is one sample.
    author: str | None
    source: str | None
    # A class of abuse, or self_harm, name, report, repeated_abuse or raid.
    topic: str
    created_at: datetime
    expires_at: datetime
    status: Status = Status.KEPT
    urgent: bool = False
    # Only while nothing in it has happened under enforcement.
    shadow: bool = False
    # Whether the message is out of sight now.
    hidden: bool = False
    appealed: bool = False
    # The raid's case, if this message was part of one.
    raid: str | None = None
    decided_with_raid: bool = False
    # The class that a moderator gave, where the model's was wrong.
    label: str | None = None
    evidence: list[Evidence] = []
    history: list[Entry] = []
    # What a door keeps for itself, such as where it posted the case.
    notes: dict[str, str] = {}
    # Its place in the queue and its cell in the tallies, as last saved. Release 0.2 kept neither.
    queued: str = ""
    counted: str | None = None
    # For a strike that upholding would add. Whoever decides may run under another policy, or none.
    strike_rules: StrikeRules | None = None

    @property
    def latest(self) -> Evidence | None:
        """None only for a raid whose sample was erased."""
        return self.evidence[-1] if self.evidence else None

    @property
    def offence(self) -> Evidence | None:
        """The latest revision that was acted on."""
        acted_on = (each for each in reversed(self.evidence) if not each.reported)
        return next((each for each in acted_on if each.verdict.action != "allow"), None)

    @property
    def punished(self) -> Evidence | None:
        """The offence, or else the revision that a moderator had hidden."""
        others = (each for each in reversed(self.evidence) if not each.verdict.speaks_of_self_harm)
        return self.offence or (next(others, None) if self.hidden else None)

    @property
    def is_concern_with_strike(self) -> bool:
        """It is about self-harm, but another revision of the message was punished."""
        return self.topic == "self_harm" and bool(self.punished) and not self.shadow

    @property
    def is_only_a_concern(self) -> bool:
        """It is about self-harm, and no revision of the message was punished."""
        return self.topic == "self_harm" and not self.punished

    @property
    def text(self) -> str:
        return " ".join(each.text for each in self.latest.messages) if self.latest else ""

    @property
    def message(self) -> str | None:
        return self.latest.verdict.id if self.latest and self.topic != "raid" else None

    @property
    def has_answer(self) -> bool:
        """Whether a game may be reading its outcome from Redis."""
        return self.message is not None and not is_from_discord(self.source)

    @property
    def people(self) -> set[str]:
        """Everyone whom it names."""
        authors = (each.verdict.author for each in self.evidence)
        named = (self.author, *authors, *(entry.by for entry in self.history))
        return {person for person in named if person is not None}

    @property
    def is_decided(self) -> bool:
        return self.status in {Status.UPHELD, Status.OVERTURNED}

    def add(self, evidence: Evidence) -> None:
        ordered = sorted([*self.evidence, evidence], key=lambda each: each.verdict.revision)
        self.evidence = ordered[-_MOST_REVISIONS:]

    def keep_rules(self, rules: StrikeRules) -> None:
        """What is hidden has had its turn on the ladder."""
        may_strike = self.status is Status.OPEN and self.kind == "chat" and not self.hidden
        self.strike_rules = rules if may_strike else None

    def log(self, now: float, did: str, by: str | None = None, note: str = "") -> None:
        self.history.append(Entry(to_datetime(now), did, by, note))


CASES = Shelf("case", Case)


def new_case(transaction: Transaction, case_id: str, arrival: Arrival, topic: str) -> Case:
    """Return a case that is on its community's and its author's lists, and has yet to be saved."""
    store, now, event = transaction.store, transaction.now, arrival.event
    case = Case(
        *(case_id, event.community, event.kind, event.channel, event.author, event.source, topic),
        created_at=to_datetime(now),
        expires_at=to_datetime(now + store.retention),
        shadow=arrival.shadow,
        counted="",
    )
    key = store.key(CASES, case_id)
    transaction.add_to(lists.cases(store, case.community, "all"), key, store.retention)
    if event.author is not None:
        transaction.add_to(lists.naming(store, case.community, event.author), key, store.retention)
    return case


def load_case(transaction: Transaction, case_id: str) -> Case | None:
    return transaction.get(CASES, transaction.store.key(CASES, case_id))


def save_case(transaction: Transaction, case: Case) -> None:
    """Changing a case never makes its text last longer."""
    store = transaction.store
    key, lifetime = store.key(CASES, case.id), case.expires_at.timestamp() - transaction.now
    transaction.put(key, case, lifetime)
    recount(transaction, case)
    if not case.history:
        return
    for name in lists_for(store, case.community, case.queued):
        transaction.take_off(name, key)
    case.queued = place_of(case)
    for name in lists_for(store, case.community, case.queued):
        transaction.add_to(name, key, lifetime)
    for view in VIEWS:
        name = lists.cases(store, case.community, view)
        if view == _view_of(case):
            transaction.add_to(name, key, lifetime)
        else:
            transaction.take_off(name, key)
    for person in case.people:
        transaction.add_to(lists.naming(store, case.community, person), key, lifetime)


def _view_of(case: Case) -> str | None:
    if case.status is Status.OPEN:
        return "urgent" if case.urgent else "waiting"
    return "decided" if case.is_decided else None
