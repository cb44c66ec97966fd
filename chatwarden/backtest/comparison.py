"""Two policies on one log, side by side."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import date

from ..policy.rules import Policy
from ..verdicts import SEVERITY, NameAction, Timeout, Verdict
from ..warden import Warden
from .accuracy import accuracy_of, share
from .coverage import Coverage
from .ledger import Ledger
from .report import Both, Change, Day, Summary, Totals, Transition
from .rows import Row
from .trial import Trial

_RANKS = SEVERITY | {NameAction.REVIEW: 1, NameAction.BLOCK: 2}


def compare(
    batches: Iterable[Sequence[Row]], warden: Warden, policy: Policy, ledger: Ledger
) -> Summary:
    """Hold `policy` against the warden's own. The changes and the timeouts go into the ledger."""
    # Whole, so that it comes back from the store as it went in.
    now = int(time.time())
    coverage = Coverage(now)
    transitions: Counter[tuple[str, str]] = Counter()
    old, new = Trial(warden, warden.policy, now), Trial(warden, policy, now)
    with closing(old.memory), closing(new.memory):
        for rows in batches:
            for row, before, after in zip(rows, old.enforce(rows), new.enforce(rows), strict=True):
                coverage.add(row)
                _enter(ledger, row, before, after)
                if before.action != after.action:
                    transitions[before.action, after.action] += 1
        old_totals, old_load = _totals(old, coverage, ledger.count_timeouts(is_new=False))
        new_totals, new_load = _totals(new, coverage, ledger.count_timeouts(is_new=True))
    return Summary(
        messages=coverage.messages,
        labelled=coverage.by_label.total(),
        changed=transitions.total(),
        old=old_totals,
        new=new_totals,
        transitions=[Transition(*actions, count) for actions, count in transitions.most_common()],
        days=[
            Day(day, messages, Both(old_load[day], new_load[day]))
            for day, messages in sorted(coverage.by_day.items())
        ],
        notes=list(coverage.notes()),
    )


def _enter(ledger: Ledger, row: Row, before: Verdict, after: Verdict) -> None:
    for verdict, is_new in (before, False), (after, True):
        for effect in verdict.effects:
            if isinstance(effect, Timeout):
                ledger.add_timeout(effect, is_new=is_new)
    if before.action == after.action:
        return
    event, rise = row.event, _RANKS[after.action] - _RANKS[before.action]
    harsher = after if rise > 0 else before
    change = Change(
        *(row.line, event.id, event.community, event.channel, event.author, event.sent_at),
        *(event.text, row.label, before.action, after.action, harsher.reasons, harsher.spans),
    )
    ledger.add_change(change, abs(rise))


def _totals(
    trial: Trial, coverage: Coverage, timeouts: tuple[int, int]
) -> tuple[Totals, Counter[date]]:
    load: Counter[date] = Counter()
    cases = urgent_cases = 0
    for sent_at, is_urgent in trial.queue():
        cases += 1
        urgent_cases += is_urgent
        if day := coverage.day_of(sent_at.timestamp()):
            load[day] += 1
    totals = Totals(
        policy=trial.policy.version,
        actions={str(action): trial.actions[action] for action in _RANKS},
        self_harm=trial.self_harm,
        timeouts=timeouts[0],
        players_timed_out=timeouts[1],
        cases=cases,
        urgent_cases=urgent_cases,
        cases_per_day=share(load.total(), len(coverage.by_day)),
        accuracy=accuracy_of(coverage.by_label, trial.caught_by_label),
    )
    return totals, load
