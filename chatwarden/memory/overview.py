"""All cases at a glance: the queue, worst first, and the counts. Neither reads every case."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from ..store.store import Store, Transaction
from . import lists
from .case import CASES, Case, save_case
from .cases import Cases
from .communities import Communities
from .ranking import LANES, PLACES, Lane, lists_for, place_of
from .tallies import Cell, add_up

# Few enough that a busy worker's commits do not keep undoing the work.
_FILED_AT_ONCE = 100


class QueuePage(NamedTuple):
    cases: list[Case]
    # How many wait in each lane, on all pages.
    waiting: dict[Lane, int]


class Overview:
    """With no `community`, a method covers all of them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def queue(
        self, community: str | None = None, lane: Lane | None = None, start: int = 0, most: int = 25
    ) -> QueuePage:
        store, waiting, wanted = self._store, dict.fromkeys(LANES, 0), dict[str, str]()
        for place, its_lane in PLACES.items():
            size = store.backend.count(name := lists.queue(store, community, place))
            waiting[its_lane] += size
            if lane not in {None, its_lane}:
                continue
            if start < size and len(wanted) < most:
                keys = store.backend.listed(name, start, most - len(wanted), newest_first=False)
                wanted |= dict.fromkeys(keys, place)
            start = max(0, start - size)
        return QueuePage(store.run(partial(_still_there, community, wanted)), waiting)

    def counts(self, community: str | None = None) -> Counter[Cell]:
        communities = Communities(self._store).ids() if community is None else [community]
        return add_up(self._store, communities)

    def catch_up(self) -> None:
        """Queue and count the cases that release 0.2 wrote. It is quick when there are none."""
        store = self._store
        communities = Communities(store).ids()
        # A decision between two counts makes them differ once.
        if self._misses_open_cases(communities) and self._misses_open_cases(communities):
            for view in "urgent", "waiting":
                for community in communities:
                    self._file(lists.cases(store, community, view), counting=False)
        for name in (lists.cases(store, community, "all") for community in communities):
            ends = [store.backend.listed(name, 0, 1, newest_first=end) for end in (True, False)]
            # They are counted from the newest back, so a run that was cut short shows here.
            if any(case.counted is None for keys in ends for case in store.read(CASES, keys)):
                self._file(name, counting=True)

    def _misses_open_cases(self, communities: list[str]) -> bool:
        return sum(map(Cases(self._store).count_open, communities)) > sum(
            self.queue(most=0).waiting.values()
        )

    def _file(self, name: str, *, counting: bool) -> None:
        def work(keys: list[str], transaction: Transaction) -> None:
            for case in transaction.get_all(CASES, keys):
                is_uncounted = counting and case.counted is None
                if is_uncounted:
                    case.counted = ""
                if is_uncounted or case.queued != place_of(case):
                    save_case(transaction, case)

        # The list changes meanwhile, so paging through it as the work goes would skip some.
        keys = [key for page in self._store.keys_on(name, newest_first=counting) for key in page]
        for start in range(0, len(keys), _FILED_AT_ONCE):
            self._store.run(partial(work, keys[start : start + _FILED_AT_ONCE]))


def _still_there(
    community: str | None, places: dict[str, str], transaction: Transaction
) -> list[Case]:
    """Release 0.2 decides and erases cases without taking them out of the queue."""
    store, found = transaction.store, []
    transaction.load(places)
    for key, place in places.items():
        if not (case := transaction.get(CASES, key)):
            transaction.take_off(lists.queue(store, community, place), key)
        elif place_of(case) == place:
            found.append(case)
        else:
            for name in lists_for(store, case.community, place):
                transaction.take_off(name, key)
            save_case(transaction, case)
    return found
