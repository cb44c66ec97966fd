"""Lets any number of policies judge a batch for the price of one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, Generic, TypeVar

from ..chat_pipeline import ChatPipeline
from ..names.pipeline import NamePipeline
from ..warden import Warden

Item = TypeVar("Item")
Score = TypeVar("Score")
Known = dict[tuple[type, str], Any]


class _Remembering(Generic[Item, Score]):
    def __init__(
        self,
        score: Callable[[Sequence[Item]], list[Score]],
        key: Callable[[Item], str],
        known: Known,
    ) -> None:
        self._score, self._key, self._known = score, key, known

    def score(self, items: Sequence[Item]) -> list[Score]:
        # The type tells a name from the same text as chat.
        keys = [(type(item), self._key(item)) for item in items]
        new = {key: item for key, item in zip(keys, items, strict=True) if key not in self._known}
        if new:
            self._known.update(zip(new, self._score(list(new.values())), strict=True))
        return [self._known[key] for key in keys]


class ScoringOnce(Warden):
    """A warden that looks in `known` before it asks a model. It is for one thread only."""

    def __init__(
        self, policy: str | None, chat_model: Path | None = None, name_model: Path | None = None
    ) -> None:
        super().__init__(policy, chat_model=chat_model, name_model=name_model)
        self.known: Known = {}
        self._chat = ChatPipeline(_Remembering(self._scorers.chat.score, str, self.known))

    @cached_property
    def _names(self) -> NamePipeline:
        return NamePipeline(_Remembering(self._scorers.names.score, attrgetter("name"), self.known))

    def forgetting(self, batches: Iterable[Item]) -> Iterator[Item]:
        """Drop each batch's scores when the next is asked for, so that memory stays flat."""
        for batch in batches:
            yield batch
            self.known.clear()
