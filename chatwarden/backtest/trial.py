"""One policy, enforced on a log in a store of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from ..memory import Community, RecordingWarden, Status, temporary_memory
from ..policy.rules import Policy
from ..verdicts import Verdict
from ..warden import Warden
from .rows import Row


class Trial(RecordingWarden):
    def __init__(self, warden: Warden, policy: Policy, now: float) -> None:
        super().__init__(temporary_memory(), warden)
        self.policy = policy
        self._now = now
        self.actions: Counter[str] = Counter()
        self.caught_by_label: Counter[str] = Counter()
        self.self_harm = 0

    def policy_for(self, community: Community) -> Policy:
        return self.policy

    def enforce(self, rows: Sequence[Row]) -> list[Verdict]:
        # Records with no time share one moment of receipt, or the clock would part the policies.
        arrivals = [
            each if each.at <= self._now else replace(each, at=self._now)
            for each in self.judge([row.event for row in rows])
        ]
        verdicts = self.record(arrivals)
        for row, verdict in zip(rows, verdicts, strict=True):
            self.actions[verdict.action] += 1
            self.self_harm += verdict.speaks_of_self_harm
            if row.label and verdict.action != "allow":
                self.caught_by_label[row.label] += 1
        return verdicts

    def queue(self) -> Iterator[tuple[datetime, bool]]:
        """Yield the time in the log, and the urgency, of each case that waits for a moderator."""
        for community in self.memory.communities.ids():
            for case in self.memory.cases.find(community, Status.OPEN):
                yield case.evidence[-1].sent_at, case.urgent
