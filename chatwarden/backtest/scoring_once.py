"""Lets any number of policies judge a batch for the price of one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, Generic, TypeVar

from ..scorers import Scorers
from ..scoring.scores import Scores
from ..settings import Settings
from ..warden import Warden

Item = TypeVar("Item")
Score = TypeVar("Score")
Known = dict[tuple[object, str], Any]


class _Remembering(Generic[Item, Score]):
    def __init__(
        self,
        score: Callable[[Sequence[Item]], list[Score]],
        key: Callable[[Item], str],
        known: Known,
    ) -> None:
        self._score, self._key, self._known = score, key, known

    def score(self, items: Sequence[Item]) -> list[Score]:
        keys = [(self, self._key(item)) for item in items]
        new = {key: item for key, item in zip(keys, items, strict=True) if key not in self._known}
        if new:
            self._known.update(zip(new, self._score(list(new.values())), strict=True))
        return [self._known[key] for key in keys]


class _RememberingScorers:
    def __init__(self, scorers: Scorers, known: Known) -> None:
        # By way of lambdas, so that a model is still loaded only when it is needed.
        self.chat = _Remembering[str, Scores](lambda texts: scorers.chat.score(texts), str, known)
        self.german = _Remembering[str, Scores](
            lambda texts: scorers.german.score(texts), str, known
        )
        self.names = _Remembering(
            lambda names: scorers.names.score(names), attrgetter("name"), known
        )


class ScoringOnce(Warden):
    """A warden that looks in `known` before it asks a model. It is for one thread only."""

    def _open_scorers(self, settings: Settings) -> Scorers:
        self.known: Known = {}
        return _RememberingScorers(super()._open_scorers(settings), self.known)

    def forgetting(self, batches: Iterable[Item]) -> Iterator[Item]:
        """Drop each batch's scores when the next is asked for, so that memory stays flat."""
        for batch in batches:
            yield batch
            self.known.clear()
