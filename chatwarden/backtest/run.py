"""A whole backtest, with or without a search for thresholds."""

import textwrap
from collections.abc import Callable, Iterable
from fractions import Fraction
from tempfile import TemporaryFile

import tomli_w

from ..policy.rules import Policy
from .candidates import Candidates
from .comparison import compare
from .ledger import Ledger
from .report import Summary
from .rows import Row
from .scoring_once import ScoringOnce
from .spool import Spool
from .tuning import Tuner

Batches = Iterable[list[Row]]


class Backtest:
    """The old policy is the warden's. `watch` passes on the batches of each pass over the log."""

    def __init__(
        self, warden: ScoringOnce, ledger: Ledger, watch: Callable[[Batches], Batches] = iter
    ) -> None:
        self._warden, self._ledger, self._watch = warden, ledger, watch

    def of_policy(self, batches: Batches, policy: Policy) -> Summary:
        return self._compare(self._warden.forgetting(batches), policy)

    def for_rate(
        self, batches: Batches, candidates: Candidates, rate: Fraction
    ) -> tuple[str, Summary]:
        """Return the text of a policy file that meets the rate, and that policy's backtest."""
        tuner = Tuner(self._warden, candidates, rate)
        with TemporaryFile() as file:
            spool = Spool(self._warden, file)
            tuner.study(spool.keeping(self._warden.forgetting(self._watch(batches))))
            policy, summary = tuner.settle(lambda each: self._compare(spool.replay(), each))
        lines = (line for note in summary.notes for line in textwrap.wrap(note, 98))
        comments = "".join(f"# {line}\n" for line in lines)
        return f"{comments}\n{tomli_w.dumps(policy.documents[0])}", summary

    def _compare(self, batches: Batches, policy: Policy) -> Summary:
        self._ledger.clear()
        return compare(self._watch(batches), self._warden, policy, self._ledger)
