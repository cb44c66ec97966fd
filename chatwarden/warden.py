"""The library's door, which every other door goes through."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from .batching import in_batches
from .chat_pipeline import ChatPipeline
from .errors import EventError
from .events import Event, Kind
from .policy.loading import load_policy
from .scoring.chat import ChatScorer
from .scoring.model_folder import SHIPPED_CHAT_MODEL
from .settings import load_settings
from .verdicts import Verdict

PathLike = str | os.PathLike[str]


class Warden:
    """Judges chat. It keeps no state, writes nothing to disk, and threads may share one.

    An argument left out comes from the environment, then from `chatwarden.toml`.
    """

    def __init__(
        self, policy: PathLike | None = None, *, chat_model: PathLike | None = None
    ) -> None:
        settings = load_settings(policy=policy, chat_model=chat_model)
        self._policy = load_policy(settings.policy)
        scorer = ChatScorer(Path(settings.chat_model or SHIPPED_CHAT_MODEL))
        self._chat = ChatPipeline(scorer, self._policy)

    def check(self, text: str) -> Verdict:
        return self._chat.judge([Event(text)])[0]

    def check_many(self, texts: Iterable[str]) -> list[Verdict]:
        """The same verdicts as `check`, in order, and many times faster."""
        return self.check_events(_events(texts, "chat"))

    def check_events(self, events: Iterable[Event]) -> list[Verdict]:
        """Judge events, whose channel and profile choose the rules."""
        return [
            verdict
            for batch in in_batches(events, lambda event: len(event.text))
            for verdict in self._chat.judge(batch)
        ]


def _events(texts: Iterable[str], kind: Kind) -> Iterator[Event]:
    if isinstance(texts, str):
        raise EventError("One string was given where several are expected. Put it in a list.")
    for position, text in enumerate(texts):
        try:
            yield Event(text, kind=kind)
        except EventError as error:
            raise EventError(f"Item {position}: {error}") from None
