"""Scorers that ask Triton, and load no model themselves."""

import re
from collections.abc import Sequence
from typing import TypeVar

import msgspec

from ..errors import ScorerUnavailableError, SettingsError
from ..names.scorer import NameScore
from ..names.spelling import Spelling
from ..scoring.scores import Scores
from . import connection
from .messages import CHAT_MODEL, GERMAN_MODEL, NAME_MODEL, pack_texts

Result = TypeVar("Result")

# The deadline grows with the work, so that a large batch is never too slow to succeed at all.
_LEAST_SECONDS = 10.0
_SLOWEST_BYTES_A_SECOND = 5000
_ADDRESS = re.compile(r"(?:[\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}")


class _TritonScorer:
    def __init__(self, address: str) -> None:
        if not _ADDRESS.fullmatch(address):
            raise SettingsError(
                "The Triton setting (CHATWARDEN_TRITON) is no address. "
                "Give the gRPC port as host:port, such as localhost:8001."
            )
        self._address = address

    def _ask(self, model: str, texts: Sequence[str], answer: type[list[Result]]) -> list[Result]:
        if not texts:
            return []
        document = pack_texts(texts)
        seconds = _LEAST_SECONDS + len(document) / _SLOWEST_BYTES_A_SECOND
        response = connection.infer(self._address, model, document, seconds)
        try:
            return msgspec.msgpack.decode(response, type=answer)
        except msgspec.DecodeError:
            cause = "runs another version of chatwarden"
            raise ScorerUnavailableError(self._address, cause) from None


class TritonChatScorer(_TritonScorer):
    def score(self, texts: Sequence[str]) -> list[Scores]:
        return self._ask(CHAT_MODEL, texts, list[Scores])


class TritonGermanScorer(_TritonScorer):
    def score(self, texts: Sequence[str]) -> list[Scores]:
        return self._ask(GERMAN_MODEL, texts, list[Scores])


class TritonNameScorer(_TritonScorer):
    def score(self, spellings: Sequence[Spelling]) -> list[NameScore]:
        return self._ask(NAME_MODEL, [spelling.name for spelling in spellings], list[NameScore])
