"""The models of `triton_models/`. Only Triton's Python backend can import this."""

import os
import traceback
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
import triton_python_backend_utils as triton

from ..errors import SettingsError
from ..german.scorer import GermanScorer
from ..names.scorer import NameScorer
from ..names.spelling import Spelling
from ..scoring.chat import ChatScorer
from ..scoring.model_folder import SHIPPED_CHAT_MODEL, SHIPPED_GERMAN_MODEL, SHIPPED_NAME_MODEL
from ..scoring.runtime import Device
from .messages import CHAT_MODEL, GERMAN_MODEL, INPUT, NAME_MODEL, OUTPUT, as_tensor, unpack_texts

_SHIPPED = {
    CHAT_MODEL: SHIPPED_CHAT_MODEL,
    GERMAN_MODEL: SHIPPED_GERMAN_MODEL,
    NAME_MODEL: SHIPPED_NAME_MODEL,
}


class _Model(ABC):
    @abstractmethod
    def _load(self, repository: Path, device: Device) -> ChatScorer | GermanScorer | NameScorer: ...

    @abstractmethod
    def _score(self, texts: list[str]) -> Sequence[object]: ...

    def initialize(self, arguments: dict[str, str]) -> None:
        wanted = _wanted_device()
        scorer = self._load(Path(arguments["model_repository"]).parent, wanted)
        triton.Logger.log_info(f"chatwarden: {scorer.version} runs on {scorer.device}")
        if scorer.device is not wanted:
            triton.Logger.log_warn(
                f"chatwarden: {wanted} was asked for, but ONNX Runtime cannot use it. Check the "
                "driver and onnxruntime-gpu, or remove CHATWARDEN_DEVICE for the faster CPU graph."
            )

    def execute(self, requests: list[Any]) -> list[Any]:
        """Score the requests that Triton has merged as one batch."""
        try:
            return self._answer(requests)
        except Exception as error:
            if len(requests) > 1:
                # One bad request must not fail those that were merged with it.
                return [self.execute([request])[0] for request in requests]
            # An error's message may quote the text, so only its type and place are told.
            place = "".join(traceback.format_tb(error.__traceback__))
            triton.Logger.log_error(f"chatwarden: {type(error).__name__}\n{place}")
            return [triton.InferenceResponse(error=triton.TritonError(type(error).__name__))]

    def _answer(self, requests: list[Any]) -> list[Any]:
        tensors = (triton.get_input_tensor_by_name(request, INPUT) for request in requests)
        batches = [unpack_texts(tensor.as_numpy().item()) for tensor in tensors]
        scores = iter(self._score(list(chain.from_iterable(batches))))
        documents = (msgspec.msgpack.encode(list(islice(scores, len(each)))) for each in batches)
        return [
            triton.InferenceResponse([triton.Tensor(OUTPUT, as_tensor(document))])
            for document in documents
        ]


class ChatModel(_Model):
    _name = CHAT_MODEL
    _scorer_type: type[ChatScorer | GermanScorer] = ChatScorer

    def _load(self, repository: Path, device: Device) -> ChatScorer | GermanScorer:
        self._scorer = self._scorer_type(_weights(repository, self._name), device)
        return self._scorer

    def _score(self, texts: list[str]) -> Sequence[object]:
        return self._scorer.score(texts)


class GermanModel(ChatModel):
    _name = GERMAN_MODEL
    _scorer_type = GermanScorer


class NameModel(_Model):
    def _load(self, repository: Path, device: Device) -> NameScorer:
        chat = ChatScorer(_weights(repository, CHAT_MODEL), device)
        self._scorer = NameScorer(chat, _weights(repository, NAME_MODEL))
        return self._scorer

    def _score(self, texts: list[str]) -> Sequence[object]:
        return self._scorer.score([Spelling(text) for text in texts])


def _weights(repository: Path, model: str) -> Path:
    own = repository / model / "1" / "weights"
    return own if os.path.lexists(own) else _SHIPPED[model]


def _wanted_device() -> Device:
    try:
        return Device(os.environ.get("CHATWARDEN_DEVICE") or Device.CPU)
    except ValueError:
        raise SettingsError("CHATWARDEN_DEVICE is unknown. Use cpu or cuda.") from None
