"""Detoxify, loaded by its name on the model hub: the teacher, and the peer to beat."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ..hardware import best_device, has_fast_bfloat16

ORIGINAL = "unitary/toxic-bert"

# Toxicity, threat, insult and identity attack, as Detoxify's checkpoints spell them.
_CHANNEL_NAMES = (
    {"toxic", "toxicity"},
    {"threat"},
    {"insult"},
    {"identity_hate", "identity_attack"},
)
CHANNELS = len(_CHANNEL_NAMES)


class Detoxify:
    """Scores texts on TAGA's four channels."""

    def __init__(self, checkpoint: str = ORIGINAL, *, allow_bfloat16: bool = False) -> None:
        self._device = best_device()
        self._tokenizer = AutoTokenizer.from_pretrained(checkpoint)
        model = AutoModelForSequenceClassification.from_pretrained(checkpoint).eval()
        halved = allow_bfloat16 and has_fast_bfloat16(self._device)
        self._model = model.to(self._device, torch.bfloat16 if halved else torch.float32)
        self._columns = [
            next(column for column, name in model.config.id2label.items() if name in names)
            for names in _CHANNEL_NAMES
        ]

    def score_batches(
        self, texts: Sequence[str], batch_size: int = 64
    ) -> Iterator[tuple[list[int], NDArray[np.float32]]]:
        """Yield positions in `texts` and their scores, in length-sorted batches."""
        token_ids = self._tokenizer(list(texts), truncation=True)["input_ids"]
        order = sorted(range(len(texts)), key=lambda row: len(token_ids[row]))
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            batch = self._tokenizer.pad(
                {"input_ids": [token_ids[row] for row in rows]}, return_tensors="pt"
            )
            with torch.inference_mode():
                logits = self._model(**batch.to(self._device)).logits
            yield rows, logits[:, self._columns].float().sigmoid().cpu().numpy()

    def toxicity(self, texts: Sequence[str]) -> NDArray[np.float32]:
        toxicity = np.zeros(len(texts), np.float32)
        for rows, scores in self.score_batches(texts):
            toxicity[rows] = scores[:, 0]
        return toxicity
