"""Erasing a player or a community. Either can be run again if it was cut short."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from ..store.store import Store, Transaction
from . import lists, raids
from .case import CASES, VIEWS, Case, save_case
from .communities import NAMES, SETTINGS
from .context import CONTEXTS, LIFETIME
from .identity import answer_name
from .outbox import ANNOUNCEMENTS
from .ranking import lists_for
from .record import RECORDS, load_record

_PAGE = 500


@dataclass
class Erased:
    communities: set[str] = field(default_factory=set)
    accounts: set[str] = field(default_factory=set)
    cases: int = 0


def forget_player(store: Store, player: str, communities: Iterable[str]) -> Erased:
    erased = Erased()
    for community in communities:
        accounts = load_record(Transaction(store), community, player).accounts
        channels: set[str | None] = {None}
        found = False
        for account in accounts:
            name = lists.naming(store, community, account)
            found = found or bool(store.backend.count(name))
            cases = _empty(store, name, partial(_remove_person, account=account))
            erased.cases += len(cases)
            channels.update(case.channel for case in cases)
        forget = partial(
            _forget_accounts, community=community, accounts=accounts, channels=channels
        )
        if store.run(forget) or found:
            erased.communities.add(community)
            erased.accounts.update(accounts)
    store.backend.scrub()
    return erased


def forget_community(store: Store, community: str) -> None:
    """Its short-term context is left to expire, within minutes."""
    _empty(store, lists.cases(store, community, "all"), _remove_document)
    for name in lists.belongings(store, community), lists.tallies(store, community):
        _empty(store, name, _remove_document)

    def work(transaction: Transaction) -> None:
        transaction.delete(store.key(SETTINGS, community))
        for page in store.keys_on(name := lists.communities(store)):
            transaction.load(page)
            for key in page:
                if transaction.get(NAMES, key) == community:
                    transaction.delete(key)
                    transaction.take_off(name, key)

    store.run(work)
    store.backend.scrub()


def _empty(
    store: Store, name: str, remove: Callable[[Transaction, str], Case | None]
) -> list[Case]:
    """Take every key off a list, a page at a time. Return the cases that were deleted."""

    def work(transaction: Transaction, keys: list[str]) -> list[Case]:
        transaction.load(keys)
        deleted = [case for key in keys if (case := remove(transaction, key))]
        for key in keys:
            transaction.take_off(name, key)
        return deleted

    deleted: list[Case] = []
    while keys := store.backend.listed(name, 0, _PAGE, newest_first=False):
        deleted += store.run(partial(work, keys=keys))
    return deleted


def _remove_person(transaction: Transaction, key: str, account: str) -> Case | None:
    """What is about them goes. Where they only reported or decided, their name and note go."""
    if ANNOUNCEMENTS.holds(key):
        if announcement := transaction.get(ANNOUNCEMENTS, key):
            if account in {announcement.author, *(each.author for each in announcement.effects)}:
                return _remove_document(transaction, key)
            age = transaction.now - announcement.at.timestamp()
            transaction.put(key, replace(announcement, by=None), transaction.store.retention - age)
    elif case := transaction.get(CASES, key):
        if case.author == account:
            return _remove_document(transaction, key)
        case.evidence = [each for each in case.evidence if each.verdict.author != account]
        case.history = [
            replace(entry, by=None, note="") if entry.by == account else entry
            for entry in case.history
        ]
        save_case(transaction, case)
    return None


def _remove_document(transaction: Transaction, key: str) -> Case | None:
    """Delete it, and take it off every list that leads to it."""
    store, case = transaction.store, None
    names: list[str] = []
    if CASES.holds(key) and (case := transaction.get(CASES, key)):
        names = [lists.cases(store, case.community, view) for view in ("all", *VIEWS)]
        names += lists_for(store, case.community, case.queued)
        names += [lists.raid_members(store, case.raid)] if case.raid else []
        names += [lists.naming(store, case.community, each) for each in case.people]
        if case.has_answer:
            # It would go on promising a review that nobody can give.
            transaction.delete(answer_name(case.community, str(case.message)))
    elif ANNOUNCEMENTS.holds(key) and (announcement := transaction.get(ANNOUNCEMENTS, key)):
        names = [lists.naming(store, announcement.community, each) for each in announcement.people]
        names.append(lists.belongings(store, announcement.community))
    for name in names:
        transaction.take_off(name, key)
    transaction.delete(key)
    return case


def _forget_accounts(
    transaction: Transaction, community: str, accounts: list[str], channels: set[str | None]
) -> bool:
    """Return whether they had a record or any context."""
    store = transaction.store
    records = [store.key(RECORDS, community, account) for account in accounts]
    contexts = [
        store.key(CONTEXTS, community, each, dry) for each in accounts for dry in (False, True)
    ]
    shared = {key for channel in channels for key in raids.keys_for(store, community, channel)}
    transaction.load([*records, *contexts, *shared])
    found = [key for key in records if transaction.get(RECORDS, key)]
    found += [key for key in contexts if transaction.get(CONTEXTS, key)]
    for key in found:
        transaction.delete(key)
        transaction.take_off(lists.belongings(store, community), key)
    for key in shared:
        entries: list[raids.Raid] | list[raids.Sighting] | None
        entries = (
            transaction.get(raids.RAIDS, key)
            if raids.RAIDS.holds(key)
            else transaction.get(raids.SIGHTINGS, key)
        )
        others = [each for each in entries or () if each.author not in accounts]
        if len(others) < len(entries or ()):
            transaction.put(key, others or None, LIFETIME)
    return bool(found)
