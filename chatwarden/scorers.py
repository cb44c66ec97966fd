"""Where scoring happens: in this process, or in Triton."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from .errors import MissingExtraError, SettingsError
from .german.scorer import GermanScorer
from .names.scorer import NameScore, NameScorer
from .names.spelling import Spelling
from .scoring.chat import ChatScorer
from .scoring.scores import Scores
from .settings import MODEL_SETTINGS, Settings


class ChatScoring(Protocol):
    def score(self, texts: Sequence[str]) -> list[Scores]: ...


class NameScoring(Protocol):
    def score(self, spellings: Sequence[Spelling]) -> list[NameScore]: ...


class Scorers(Protocol):
    @property
    def chat(self) -> ChatScoring: ...

    @property
    def german(self) -> ChatScoring: ...

    @property
    def names(self) -> NameScoring: ...


class _InProcess:
    """German and names are loaded on first use, so that chat starts sooner."""

    def __init__(self, settings: Settings) -> None:
        self.chat = ChatScorer(Path(settings.chat_model))
        self._name_model = Path(settings.name_model).absolute()
        self._german_model = Path(settings.german_model).absolute()

    @cached_property
    def german(self) -> GermanScorer:
        return GermanScorer(self._german_model)

    @cached_property
    def names(self) -> NameScorer:
        return NameScorer(self.chat, self._name_model)


class _InTriton:
    def __init__(self, address: str) -> None:
        try:
            from .triton.client import TritonChatScorer, TritonGermanScorer, TritonNameScorer
        except ModuleNotFoundError as error:
            raise MissingExtraError("triton", error.name) from None
        self.chat = TritonChatScorer(address)
        self.german = TritonGermanScorer(address)
        self.names = TritonNameScorer(address)


def open_scorers(settings: Settings) -> Scorers:
    if not settings.triton:
        return _InProcess(settings)
    shipped = Settings()
    if any(getattr(settings, name) != getattr(shipped, name) for name in MODEL_SETTINGS):
        raise SettingsError(
            "Both Triton and a model folder are set, and Triton serves its own models. "
            "Remove one setting, or put the model into Triton's repository."
        )
    return _InTriton(settings.triton)
