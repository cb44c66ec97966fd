"""What a scan remembers: nothing, this run, or all that the store holds."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Self

from ..events import Event
from ..verdicts import Verdict
from ..warden import Warden
from .options import memory_at

if TYPE_CHECKING:
    from ..memory import Memory, RecordingWarden


class ScanMemory:
    def __init__(self, warden: Warden, store: str | None, *, record: bool, stateless: bool) -> None:
        self._warden = warden
        self._record, self._stateless = record, stateless
        self._recording = self._over(memory_at(store)) if record else None

    def _over(self, memory: "Memory | None") -> "RecordingWarden":
        from ..memory import RecordingWarden, temporary_memory

        return RecordingWarden(memory or temporary_memory(), self._warden)

    def judge(self, events: Sequence[Event]) -> Callable[[], list[Verdict]]:
        """Do what needs no memory now, and return the rest of the work."""
        alone = self._warden.check_events(each for each in events if not self._remembers(each))
        if len(alone) == len(events):
            return lambda: alone
        self._recording = recording = self._recording or self._over(None)
        arrivals = recording.judge(list(filter(self._remembers, events)))

        def record() -> list[Verdict]:
            verdicts = {True: iter(recording.record(arrivals)), False: iter(alone)}
            return [next(verdicts[self._remembers(event)]) for event in events]

        return record

    def _remembers(self, event: Event) -> bool:
        if self._record or self._stateless:
            return self._record
        return event.author is not None and event.kind == "chat"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._recording:
            self._recording.memory.close()
