"""Counts of cases by day, for charts. They name no player, and expire with their cases."""

import secrets
import threading
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..clock import DAY
from ..policy.stance import DESCRIPTIONS
from ..store.store import Shelf, Store, Transaction
from . import lists

if TYPE_CHECKING:
    from .case import Case

TALLIES = Shelf("tally", dict[str, int])
_PROCESS = secrets.token_hex(8)
_WITHOUT_OFFENCE = {"self_harm", *DESCRIPTIONS}


class Cell(NamedTuple):
    """What the cases in one count have in common."""

    # Since 1970, in UTC, by the event's own time.
    day: int
    # `allow` for what was only reported or referred, and for talk of self-harm.
    action: str
    # A class of chat, a German signal, or name, self_harm or report.
    topic: str
    # upheld, overturned or undecided.
    outcome: str


def tally_key(store: Store, community: str, sent: float, expires: float) -> str:
    """Each thread keeps tallies of its own, or all workers would queue up for one."""
    writer = _PROCESS, threading.get_ident()
    return store.key(TALLIES, community, int(sent // DAY), int(expires // DAY), writer)


def recount(transaction: Transaction, case: "Case") -> None:
    """Move a case from the cell in which it was counted to that in which it now belongs."""
    # A raid's messages are counted one by one.
    if case.counted is None or case.topic == "raid" or not case.evidence:
        return
    sent, expires = case.evidence[0].sent_at.timestamp(), case.expires_at.timestamp()
    if (cell := _cell_of(case, sent)) == case.counted:
        return
    store, lifetime = transaction.store, (expires // DAY + 1) * DAY - transaction.now
    key = tally_key(store, case.community, sent, expires)
    if (tally := transaction.get(TALLIES, key)) is None:
        tally = {}
        transaction.add_to(lists.tallies(store, case.community), key, lifetime)
    if case.counted:
        tally[case.counted] = tally.get(case.counted, 0) - 1
    tally[cell] = tally.get(cell, 0) + 1
    transaction.put(key, tally, lifetime)
    case.counted = cell


def _cell_of(case: "Case", sent: float) -> str:
    if offence := case.offence:
        action, topic = offence.verdict.action, offence.verdict.label
    else:
        action, topic = "allow", case.topic if case.topic in _WITHOUT_OFFENCE else "report"
    outcome = case.status if case.is_decided else "undecided"
    return f"{int(sent // DAY)} {action} {'name' if case.kind == 'name' else topic} {outcome}"


def add_up(store: Store, communities: Iterable[str]) -> Counter[Cell]:
    totals: Counter[str] = Counter()
    for community in communities:
        for page in store.keys_on(lists.tallies(store, community)):
            for tally in store.read(TALLIES, page):
                totals.update(tally)
    cells = ((cell.split(), count) for cell, count in totals.items() if count > 0)
    return Counter({Cell(int(day), *rest): count for (day, *rest), count in cells})
