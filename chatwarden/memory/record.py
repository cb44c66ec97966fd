"""A player's record in one community."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from ..clock import DAY, to_datetime
from ..policy.strikes import Sanction, Scale, Step, Strike, points_at, step_set_off, worth
from ..store.backend import FOREVER
from ..store.store import Shelf, Transaction
from . import lists

_MOST_STRIKES = 100
_MOST_SANCTIONS = 12
# By then a strike is worth a thousandth.
HALF_LIVES_KEPT = 10


class Standing(msgspec.Struct, frozen=True):
    """A record in brief, at one moment."""

    points: float
    strikes: int
    # These do not count.
    shadow_strikes: int
    timed_out_until: datetime | None


class Record(msgspec.Struct, omit_defaults=True):
    community: str
    # The first holds the record. Each of the others holds only this list.
    accounts: list[str]
    strikes: list[Strike] = []
    sanctions: list[Sanction] = []
    # That of the policy at the last strike.
    scale: Scale = Scale()
    # Timeouts that overturning cut short, in case the decision is reversed.
    withdrawn: list[Sanction] = []

    def points(self, at: float, *, shadow: bool = False) -> float:
        return points_at(self.strikes, at, self.scale, shadow=shadow)

    def timeouts(self, at: float) -> list[Sanction]:
        """The live timeouts that have not ended."""
        return [
            each
            for each in self.sanctions
            if each.step.timeout_minutes and each.until > at and not each.strike.shadow
        ]

    def standing(self, at: float) -> Standing:
        in_shadow = sum(strike.shadow for strike in self.strikes)
        until = max((to_datetime(each.until) for each in self.timeouts(at)), default=None)
        return Standing(round(self.points(at), 1), len(self.strikes) - in_shadow, in_shadow, until)

    def add(self, strike: Strike) -> bool:
        """Count a message once, at its worst. Return whether the record has grown."""
        if earlier := next((each for each in self.strikes if each.case == strike.case), None):
            if self._gravity(strike) <= self._gravity(earlier):
                return False
            self.strikes.remove(earlier)
        self.strikes.append(strike)
        if len(self.strikes) > _MOST_STRIKES:
            newest = max(each.at for each in self.strikes)
            self.strikes.remove(
                min(
                    self.strikes,
                    key=lambda each: (not each.shadow, worth(each, newest, self.scale)),
                )
            )
        return True

    def _gravity(self, strike: Strike) -> tuple[bool, float]:
        return not strike.shadow, getattr(self.scale, strike.action)

    def climb(self, strike: Strike, ladder: Sequence[Step]) -> Step | None:
        """Return the step that a strike, once added, sets off."""
        points = self.points(strike.at, shadow=strike.shadow)
        step = step_set_off(strike, points, self.sanctions, ladder)
        if step and (step.timeout_minutes or step.case):
            self.impose(Sanction(strike, step))
        return step

    def impose(self, sanction: Sanction) -> None:
        ordered = sorted([*self.sanctions, sanction], key=lambda each: each.until)
        self.sanctions = ordered[-_MOST_SANCTIONS:]

    def take_back(self, case: str, now: float) -> list[Sanction]:
        """Remove a strike and each sanction that rested on it. Return the timeouts to lift."""
        before = self.timeouts(now)
        self.strikes = [each for each in self.strikes if each.case != case]
        self.sanctions = [
            each for each in self.sanctions if each.strike.case != case and self._is_earned(each)
        ]
        lifted = self._lifted(before)
        self.withdrawn = [
            each
            for each in (*self.withdrawn, *before)
            if each.until > now and each not in self.sanctions
        ]
        return lifted

    def reinstate(self, account: str, now: float) -> Sanction | None:
        """Impose again, and return, the longest withdrawn timeout whose strikes are back."""
        struck = {each.case for each in self.strikes if each.account == account}
        due = [
            each for each in self.withdrawn if each.strike.case in struck and self._is_earned(each)
        ]
        self.withdrawn = [each for each in self.withdrawn if each not in due]
        longest = max(due, key=lambda each: each.until, default=None)
        if not longest or not self.is_outlasted_by(longest, now):
            return None
        self.impose(longest)
        return longest

    def is_outlasted_by(self, sanction: Sanction, now: float) -> bool:
        """Whether a timeout would keep its account out for longer than it is already."""
        own = (
            each for each in self.timeouts(now) if each.strike.account == sanction.strike.account
        )
        return sanction.until > max((each.until for each in own), default=now)

    def _is_earned(self, sanction: Sanction) -> bool:
        strike = sanction.strike
        return self.points(strike.at, shadow=strike.shadow) >= sanction.step.points

    def _lifted(self, before: list[Sanction]) -> list[Sanction]:
        longest = {each.strike.account: each for each in before}
        lifted = [each for each in longest.values() if each not in self.sanctions]
        # An account has one timeout at a time, so lifting it ends the shorter ones too.
        freed = {each.strike.account for each in lifted}
        self.sanctions = [
            each
            for each in self.sanctions
            if each not in before or each.strike.account not in freed
        ]
        return lifted

    def end_timeouts_of(self, case: str, now: float) -> list[Sanction]:
        """Make room for a moderator's new timeout. Return their old one, if it must be lifted."""
        running = self.timeouts(now)
        self.withdrawn = [each for each in self.withdrawn if each.strike.case != case]
        own = [each for each in running if each.strike.case == case and not each.step.points]
        self.sanctions = [each for each in self.sanctions if each not in own]
        return self._lifted(running)

    @property
    def lifetime(self) -> float:
        if len(self.accounts) > 1:
            return FOREVER
        timeouts = (60 * each.step.timeout_minutes for each in self.sanctions)
        return max([HALF_LIVES_KEPT * DAY * self.scale.half_life_days, *timeouts])


RECORDS = Shelf("record", Record)


def load_record(transaction: Transaction, community: str, account: str) -> Record:
    """Return the record that covers an account."""
    key = transaction.store.key(RECORDS, community, account)
    record = transaction.get(RECORDS, key) or Record(community, [account])
    if record.accounts[0] == account:
        return record
    return load_record(transaction, community, record.accounts[0])


def save_record(transaction: Transaction, record: Record, account: str | None = None) -> None:
    store = transaction.store
    key = store.key(RECORDS, record.community, account or record.accounts[0])
    transaction.put(key, record, record.lifetime)
    transaction.add_to(lists.belongings(store, record.community), key, record.lifetime)
