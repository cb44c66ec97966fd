"""The pipeline with a memory: normalise, score, decide, record."""

import time
from collections.abc import Iterable, Sequence
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from ..batching import in_batches
from ..events import Event, encodable
from ..policy.loading import build_policy
from ..policy.rules import Policy
from ..store.store import ConflictError
from ..verdicts import Verdict
from ..warden import Warden
from .arrival import Arrival
from .batch import Batch
from .case import Case
from .communities import Community
from .identity import identify, time_of
from .memory import Memory
from .reports import file_report
from .split_messages import SplitReader

_MOST_POLICIES = 4096


class RecordingWarden:
    """A `Warden` that applies each community's settings, strikes and context, and keeps cases.

    When a call returns, its verdicts are stored. After an error, send the same events again.
    """

    def __init__(self, memory: Memory, warden: Warden | None = None) -> None:
        self.memory = memory
        self.warden = warden or Warden()
        self._layered = lru_cache(_MOST_POLICIES)(self._build_policy)

    def check_events(self, events: Iterable[Event]) -> list[Verdict]:
        batches = in_batches(events, lambda event: len(event.text))
        return [verdict for batch in batches for verdict in self.record(self.judge(batch))]

    def report(self, event: Event, reporter: str, note: str = "") -> Case:
        """Open a case on a message or name that a player has reported. It punishes nobody."""
        (arrival,) = self.judge([replace(event, dry_run=True)])
        return self.memory.store.run(lambda each: file_report(each, arrival, reporter, note))

    def judge(self, events: Sequence[Event]) -> list[Arrival]:
        """The half that writes nothing. It may run ahead of `record`, on another thread."""
        now = time.time()
        communities = self.memory.communities.get_many({event.community for event in events})
        policies = {name: self.policy_for(settings) for name, settings in communities.items()}
        verdicts = self.warden.check_under(events, lambda event: policies[event.community])
        return [
            Arrival(
                event if event.text.isascii() else _storable(event),
                *identify(event),
                time_of(event, now),
                policies[event.community],
                communities[event.community].shadow,
                verdict,
            )
            for event, verdict in zip(events, verdicts, strict=True)
        ]

    def record(self, arrivals: Sequence[Arrival]) -> list[Verdict]:
        """The half that must get each player's events in their order."""
        policies = {arrival.event.community: arrival.policy for arrival in arrivals}
        reader = SplitReader(self.warden, lambda event: policies[event.community])
        return self._record(arrivals, reader)

    def _record(self, arrivals: Sequence[Arrival], reader: SplitReader) -> list[Verdict]:
        store = self.memory.store
        try:
            commit = store.attempt if len(arrivals) > 1 else store.run
            return commit(lambda transaction: Batch(transaction, arrivals, reader).record())
        except ConflictError:
            # Trying a large batch again could lose every race against small ones.
            half = len(arrivals) // 2
            return self._record(arrivals[:half], reader) + self._record(arrivals[half:], reader)

    def policy_for(self, community: Community) -> Policy:
        if not community.version:
            return self.warden.policy
        return self._layered(community.version, msgspec.json.encode(community.policy))

    def _build_policy(self, version: int, document: bytes) -> Policy:
        own = self.warden.policy
        return build_policy(msgspec.json.decode(document), f"{own.name}+v{version}", own)


def _storable(event: Event) -> Event:
    return replace(event, text=encodable(event.text))
