"""Lets any number of policies judge a batch for the price of one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, Generic, TypeVar

from ..names.scorer import NameScore
from ..names.spelling import Spelling
from ..scorers import Scorers
from ..scoring.scores import Scores
from ..settings import Settings
from ..warden import Warden

Item = TypeVar("Item")
Score = TypeVar("Score")
Known = dict[tuple[str, str], Any]


class _Remembering(Generic[Item, Score]):
    def __init__(
        self, model: str, scorers: Scorers, key: Callable[[Item], str], known: Known
    ) -> None:
        self._model, self._scorers, self._key, self._known = model, scorers, key, known

    def score(self, items: Sequence[Item]) -> list[Score]:
        keys = [(self._model, self._key(item)) for item in items]
        new = {key: item for key, item in zip(keys, items, strict=True) if key not in self._known}
        if new:
            # Looked up only now, since that loads the model.
            scores = getattr(self._scorers, self._model).score(list(new.values()))
            self._known.update(zip(new, scores, strict=True))
        return [self._known[key] for key in keys]


class _RememberingScorers:
    def __init__(self, scorers: Scorers, known: Known) -> None:
        self.chat = _Remembering[str, Scores]("chat", scorers, str, known)
        self.german = _Remembering[str, Scores]("german", scorers, str, known)
        self.names = _Remembering[Spelling, NameScore]("names", scorers, attrgetter("name"), known)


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
