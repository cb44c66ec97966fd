"""Finding cases, and the steps that people take on them."""

import heapq
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from operator import attrgetter

from ..errors import CaseError
from ..labels import LABELS, Label
from ..policy.strikes import LONGEST_TIMEOUT_MINUTES
from ..store.store import Store, Transaction
from ..toml_file import suggest
from . import lists
from .case import CASES, Case, Status, load_case, save_case
from .communities import Communities
from .record import load_record
from .rulings import Ruling, apply_ruling, check_note, open_again

TOXIC_LABELS = [str(label) for label in LABELS if label is not Label.NON_TOXIC]


class Cases:
    """Given a `community`, a method treats any other community's case as unknown."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, case_id: str, *, community: str | None = None) -> Case:
        return _existing(Transaction(self._store), case_id, community)

    def find(self, community: str | None = None, status: Status | None = None) -> Iterator[Case]:
        """Open cases come urgent first, then oldest first. Others come newest first."""
        if status is Status.OPEN:
            views = (self._merged(community, view, False) for view in ("urgent", "waiting"))
            found: Iterator[Case] = chain.from_iterable(views)
        else:
            found = self.newest(community, decided=status in {Status.UPHELD, Status.OVERTURNED})
        return (case for case in found if status in {None, case.status})

    def newest(self, community: str | None = None, *, decided: bool = False) -> Iterator[Case]:
        return self._merged(community, "decided" if decided else "all", True)

    def _merged(self, community: str | None, view: str, newest_first: bool) -> Iterator[Case]:
        communities = Communities(self._store).ids() if community is None else [community]
        return heapq.merge(
            *(self._on(lists.cases(self._store, each, view), newest_first) for each in communities),
            key=attrgetter("created_at"),
            reverse=newest_first,
        )

    def count_open(self, community: str) -> int:
        views = (lists.cases(self._store, community, view) for view in ("urgent", "waiting"))
        return sum(map(self._store.backend.count, views))

    def of_player(
        self, community: str, player: str, most: int | None = None, *, on_record: bool = False
    ) -> list[Case]:
        """The cases of a player and of the accounts linked to them, newest first.

        Having needed support is no part of a record, so `on_record` leaves that out.
        """
        found: list[Case] = []
        for account in load_record(Transaction(self._store), community, player).accounts:
            naming = self._on(lists.naming(self._store, community, account), True)
            own = (case for case in naming if case.author == account)
            found += islice((c for c in own if not on_record or c.topic != "self_harm"), most)
        return sorted(found, key=attrgetter("created_at"), reverse=True)[:most]

    def members(self, raid: Case, most: int | None = None) -> list[Case]:
        """The case of each message in a raid."""
        return list(islice(self._on(lists.raid_members(self._store, raid.id), False), most))

    def count_members(self, raid: Case) -> int:
        return self._store.backend.count(lists.raid_members(self._store, raid.id))

    def _on(self, name: str, newest_first: bool) -> Iterator[Case]:
        for page in self._store.keys_on(name, newest_first=newest_first):
            yield from self._store.read(CASES, filter(CASES.holds, page))

    def uphold(
        self,
        case_id: str,
        by: str,
        *,
        note: str = "",
        label: str | None = None,
        timeout_minutes: float = 0,
        community: str | None = None,
    ) -> Case:
        """The message or name was unacceptable. What was only reported is now hidden and struck.

        That strike climbs the ladder, unless `timeout_minutes` takes the ladder's place.
        """
        if label is not None and label not in TOXIC_LABELS:
            raise CaseError(f"The label names no class. {suggest(label, TOXIC_LABELS)}")
        if not 0 <= timeout_minutes <= LONGEST_TIMEOUT_MINUTES:
            raise CaseError(
                f"A timeout has at most {LONGEST_TIMEOUT_MINUTES:,} minutes. Correct it."
            )
        ruling = Ruling(Status.UPHELD, by, check_note(note), label, timeout_minutes)
        return self._change(case_id, community, partial(apply_ruling, ruling=ruling))

    def overturn(
        self,
        case_id: str,
        by: str,
        *,
        note: str = "",
        restore: bool = True,
        community: str | None = None,
    ) -> Case:
        """It was acceptable: take back the strike, and any timeout that rested on it."""
        ruling = Ruling(Status.OVERTURNED, by, check_note(note), restore=restore)
        return self._change(case_id, community, partial(apply_ruling, ruling=ruling))

    def appeal(
        self, case_id: str, player: str, *, note: str = "", community: str | None = None
    ) -> Case:
        """Ask for a person to look, or look again. A case can be appealed once."""

        def step(transaction: Transaction, case: Case) -> None:
            if case.author not in load_record(transaction, case.community, player).accounts:
                raise CaseError(f"Case {case.id} is another player's. Only they can appeal it.")
            if case.appealed:
                raise CaseError(f"Case {case.id} has had its one appeal. Ask a moderator.")
            if case.status is Status.OVERTURNED or case.is_only_a_concern or case.shadow:
                raise CaseError(f"Case {case.id} holds nothing against you, so it needs no appeal.")
            case.appealed = True
            if case.topic == "self_harm":
                case.topic = case.offence.verdict.label if case.offence else "report"
            open_again(transaction, case, "appealed", player, check_note(note))

        return self._change(case_id, community, step)

    def reopen(
        self, case_id: str, by: str, *, note: str = "", community: str | None = None
    ) -> Case:
        """Let a decided case be decided again. Until then, the decision's effects stand."""

        def step(transaction: Transaction, case: Case) -> None:
            if not case.is_decided:
                raise CaseError(f"Case {case.id} is not decided. Uphold or overturn it.")
            open_again(transaction, case, "reopened", by, check_note(note))

        return self._change(case_id, community, step)

    def attach(self, case_id: str, name: str, value: str) -> Case:
        """Keep a door's own note with the case. It is encrypted, and expires with it."""
        return self._change(case_id, None, lambda _, case: case.notes.update({name: value}))

    def _change(
        self, case_id: str, community: str | None, step: Callable[[Transaction, Case], None]
    ) -> Case:
        def work(transaction: Transaction) -> Case:
            case = _existing(transaction, case_id, community)
            step(transaction, case)
            save_case(transaction, case)
            return case

        return self._store.run(work)


def _existing(transaction: Transaction, case_id: str, community: str | None) -> Case:
    case = load_case(transaction, case_id.strip().lower())
    if case is None or community not in {None, case.community}:
        raise CaseError("There is no such case. Check its id; it may have expired or been erased.")
    return case
