"""Finds the variant of a policy that catches most within a false-positive rate."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from ..errors import InputError
from ..policy.rules import Policy
from ..warden import Warden
from .accuracy import rows_needed, upper_bound
from .candidates import Candidates
from .report import Summary, Tuning
from .rows import HARMLESS, Row


class Tuner:
    def __init__(self, warden: Warden, candidates: Candidates, rate: Fraction) -> None:
        self._warden, self._candidates, self._rate = warden, candidates, rate
        # Rows by the first candidate that lets them pass. Past the last, none does.
        self._harmless: Counter[int] = Counter()
        self._toxic: Counter[int] = Counter()

    def study(self, batches: Iterable[Sequence[Row]]) -> None:
        for rows in batches:
            # Most rows pass even the first candidate, so the search starts there.
            self._place([row for row in rows if row.label], 0, len(self._candidates), 0)

    def _place(self, rows: list[Row], first: int, last: int, probe: int) -> None:
        """Bisect with the pipeline itself, so that terms and sections count as they do live."""
        if not rows or first == last:
            for row in rows:
                (self._harmless if row.label == HARMLESS else self._toxic)[first] += 1
            return
        policy = self._candidates[probe]
        verdicts = self._warden.check_under((row.event for row in rows), lambda _: policy)
        passed: list[Row] = []
        caught: list[Row] = []
        for row, verdict in zip(rows, verdicts, strict=True):
            (passed if verdict.action == "allow" else caught).append(row)
        self._place(passed, first, probe, (first + probe) // 2)
        self._place(caught, probe + 1, last, (probe + 1 + last) // 2)

    def settle(self, backtest: Callable[[Policy], Summary]) -> tuple[Policy, Summary]:
        """Return the best candidate whose whole backtest meets the rate, and that backtest."""
        if not (rows := self._harmless.total()):
            raise InputError(
                "No record is labelled harmless, so there is no false-positive rate to meet. "
                "Add a column called label, with toxic or non_toxic."
            )
        allowed, needed = int(self._rate * rows), rows_needed(float(self._rate))
        errors, catches = self._acted_on(self._harmless), self._acted_on(self._toxic)
        own, last = self._candidates.own, len(self._candidates) - 1
        # A few rows without an error are no reason to warn more players.
        first, unforeseen = 0 if rows >= needed else own, 0
        while True:
            within = (each for each in range(first, last) if errors[each] + unforeseen <= allowed)
            place = max(within, key=lambda each: (catches[each], -abs(each - own)), default=last)
            summary = backtest(self._candidates[place])
            assert summary.new.accuracy
            if (wrong := summary.new.accuracy.false_positives) <= allowed:
                break
            if place == last:
                raise InputError(
                    f"No thresholds meet that rate: at the highest, {wrong:,} of {rows:,} harmless "
                    f"records are acted on, and it allows {allowed:,}. Check their labels and the "
                    "policy's blocked terms and reserved names, or allow a higher rate."
                )
            # Harmless pieces of a split message are acted on only when read together.
            first, unforeseen = place + 1, wrong - errors[place]
        changes = self._candidates.changes(place)
        summary.tuning = Tuning(float(self._rate), rows, needed, upper_bound(wrong, rows), changes)
        summary.notes[:0] = _notes(summary.tuning)
        return self._candidates[place], summary

    def _acted_on(self, rows: Counter[int]) -> list[int]:
        """Return how many of the rows each candidate acts on."""
        total = rows.total()
        passed = accumulate(rows[place] for place in range(len(self._candidates)))
        return [total - count for count in passed]


def _percent(rate: float) -> str:
    return f"{100 * rate:.3g}%"


def _notes(tuning: Tuning) -> Iterator[str]:
    rate, rows = _percent(tuning.false_positive_rate), tuning.harmless_rows
    if rows < tuning.harmless_rows_needed:
        yield (
            f"Too few records are labelled harmless to support a rate of {rate}: {rows:,}, where "
            f"it takes {tuning.harmless_rows_needed:,}. No threshold was lowered. Label more."
        )
    if not tuning.thresholds:
        yield "The policy already meets the rate, and was written as it is."
    yield (
        f"The thresholds meet a false-positive rate of {rate} on this log. On more chat like it, "
        f"the rate may be up to {_percent(tuning.upper_bound)} (95% confidence)."
    )
