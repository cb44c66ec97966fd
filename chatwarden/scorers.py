"""Where scoring happens: in this process, or in Triton."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from .errors import MissingExtraError, SettingsError
from .names.scorer import NameScore, NameScorer
from .names.spelling import Spelling
from .scoring.chat import ChatScorer, Scores
from .settings import Settings


class ChatScoring(Protocol):
    def score(self, texts: Sequence[str]) -> list[Scores]: ...


class NameScoring(Protocol):
    def score(self, spellings: Sequence[Spelling]) -> list[NameScore]: ...


class _InProcess:
    def __init__(self, settings: Settings) -> None:
        self.chat = ChatScorer(Path(settings.chat_model))
        self._name_model = Path(settings.name_model).absolute()

    @cached_property
    def names(self) -> NameScorer:
        # Loaded on first use, so that chat starts sooner.
        return NameScorer(self.chat, self._name_model)


class _InTriton:
    def __init__(self, address: str) -> None:
        try:
            from .triton.client import TritonChatScorer, TritonNameScorer
        except ModuleNotFoundError as error:
            raise MissingExtraError("triton", error.name) from None
        self.chat = TritonChatScorer(address)
        self.names = TritonNameScorer(address)


def open_scorers(settings: Settings) -> _InProcess | _InTriton:
    if not settings.triton:
        return _InProcess(settings)
    shipped = Settings()
    if (settings.chat_model, settings.name_model) != (shipped.chat_model, shipped.name_model):
        raise SettingsError(
            "Both Triton and a model folder are set, and Triton serves its own models. "
            "Remove one setting, or put the model into Triton's repository."
        )
    return _InTriton(settings.triton)
