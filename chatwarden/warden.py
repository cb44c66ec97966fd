"""The library's door, which every other door goes through."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from .batching import in_batches
from .chat_pipeline import ChatPipeline
from .errors import EventError
from .events import Event, Kind
from .german.detection import Words
from .german.routing import ByLanguage
from .names.pipeline import NamePipeline
from .policy.loading import load_policy
from .policy.rules import Policy, PolicyOf
from .scorers import Scorers, open_scorers
from .scoring.screen import Screen
from .settings import Settings, load_settings
from .verdicts import Verdict

PathLike = str | os.PathLike[str]


class Warden:
    """Judges chat and names. It keeps no state, writes nothing to disk, and threads may share one.

    An argument left out comes from the environment, then from `chatwarden.toml`.
    """

    def __init__(
        self,
        policy: PathLike | None = None,
        *,
        chat_model: PathLike | None = None,
        name_model: PathLike | None = None,
        german_model: PathLike | None = None,
        triton: str | None = None,
    ) -> None:
        settings = load_settings(
            policy=policy,
            chat_model=chat_model,
            name_model=name_model,
            german_model=german_model,
            triton=triton,
        )
        self.policy = load_policy(settings.policy)
        self._scorers = self._open_scorers(settings)
        self._chat = ChatPipeline(
            ByLanguage(self._scorers, Words.load(Path(settings.german_model)))
        )
        self._chat_model = Path(settings.chat_model).absolute()

    def _open_scorers(self, settings: Settings) -> Scorers:
        return open_scorers(settings)

    @cached_property
    def _names(self) -> NamePipeline:
        return NamePipeline(self._scorers.names)

    @cached_property
    def screen(self) -> Screen:
        return Screen(self._chat_model)

    def check(self, text: str) -> Verdict:
        return self._chat.judge([Event(text)], self._own_policy)[0]

    def check_many(self, texts: Iterable[str]) -> list[Verdict]:
        """The same verdicts as `check`, in order, and many times faster."""
        return self.check_events(_events(texts, "chat"))

    def check_name(self, name: str) -> Verdict:
        return self._names.judge([Event(name, kind="name")], self._own_policy)[0]

    def check_names(self, names: Iterable[str]) -> list[Verdict]:
        return self.check_events(_events(names, "name"))

    def check_events(self, events: Iterable[Event]) -> list[Verdict]:
        """Judge events of either kind, in order. Channel and profile choose the rules."""
        return self.check_under(events, self._own_policy)

    def check_under(self, events: Iterable[Event], policy_of: PolicyOf) -> list[Verdict]:
        """As `check_events`, with a policy chosen for each event."""
        verdicts: list[Verdict] = []
        for batch in in_batches(events, lambda event: len(event.text)):
            chat = [event for event in batch if event.kind == "chat"]
            names = [event for event in batch if event.kind == "name"]
            judged = {
                "chat": iter(self._chat.judge(chat, policy_of)),
                "name": iter(self._names.judge(names, policy_of) if names else ()),
            }
            verdicts += [next(judged[event.kind]) for event in batch]
        return verdicts

    def _own_policy(self, _: Event) -> Policy:
        return self.policy


def _events(texts: Iterable[str], kind: Kind) -> Iterator[Event]:
    if isinstance(texts, str):
        raise EventError("One string was given where several are expected. Put it in a list.")
    for position, text in enumerate(texts):
        try:
            yield Event(text, kind=kind)
        except EventError as error:
            raise EventError(f"Item {position}: {error}") from None
