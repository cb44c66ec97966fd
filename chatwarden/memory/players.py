"""What an administrator does with players' records."""

from operator import attrgetter

from ..clock import to_datetime
from ..policy.strikes import Sanction
from ..store.backend import FOREVER
from ..store.store import Store, Transaction
from ..verdicts import LiftTimeout
from .communities import register
from .outbox import announce
from .record import Record, load_record, save_record


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    def record(self, community: str, player: str) -> Record:
        return self._store.run(lambda transaction: load_record(transaction, community, player))

    def link(self, community: str, player: str, other: str) -> Record:
        """Let one record cover both accounts, and whatever each is linked to."""

        def work(transaction: Transaction) -> Record:
            record, joining = (
                load_record(transaction, community, each) for each in (player, other)
            )
            if record.accounts[0] != joining.accounts[0]:
                record.accounts += joining.accounts
                for strike in joining.strikes:
                    record.add(strike)
                for sanction in joining.sanctions:
                    record.impose(sanction)
                _save_linked(transaction, record)
                register(transaction, community, FOREVER)
            return record

        return self._store.run(work)

    def unlink(self, community: str, player: str) -> Record:
        """Give an account its own record again, with the strikes that it earned."""

        def work(transaction: Transaction) -> Record:
            shared = load_record(transaction, community, player)
            if others := [each for each in shared.accounts if each != player]:
                _save_linked(transaction, _part_of(shared, others))
                _save_linked(transaction, own := _part_of(shared, [player]))
                return own
            return shared

        return self._store.run(work)

    def pardon(self, community: str, player: str, by: str) -> int:
        """Clear a record and lift its timeouts. Return how many strikes it held."""

        def work(transaction: Transaction) -> int:
            record = load_record(transaction, community, player)
            if not record.strikes and not record.sanctions:
                return 0
            for account in record.accounts:
                timeouts = record.timeouts(transaction.now)
                effects = lifted(
                    [each for each in timeouts if each.strike.account == account], community
                )
                announce(transaction, community, account, "pardoned", by, effects=effects)
            save_record(transaction, Record(community, record.accounts, scale=record.scale))
            return len(record.strikes)

        return self._store.run(work)


def lifted(timeouts: list[Sanction], community: str) -> tuple[LiftTimeout, ...]:
    ends = {each.strike.account: each.until for each in sorted(timeouts, key=attrgetter("until"))}
    return tuple(
        LiftTimeout(community, None, account, None, to_datetime(until))
        for account, until in ends.items()
    )


def _part_of(record: Record, accounts: list[str]) -> Record:
    return Record(
        record.community,
        accounts,
        [each for each in record.strikes if each.account in accounts],
        [each for each in record.sanctions if each.strike.account in accounts],
        record.scale,
    )


def _save_linked(transaction: Transaction, record: Record) -> None:
    save_record(transaction, record)
    for account in record.accounts[1:]:
        save_record(transaction, Record(record.community, record.accounts), account)
