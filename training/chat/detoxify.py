"""Detoxify: the teacher, the paper's guide, and the peer to beat."""

from collections.abc import Iterator, Sequence
from typing import Any

import detoxify
import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from chatwarden.scoring.blend import Floats

from ..hardware import best_device, has_fast_bfloat16

ORIGINAL = "unitary/toxic-bert"

# The paper's seven features, channels first, as Detoxify's checkpoints spell them.
_FEATURE_NAMES = (
    {"toxic", "toxicity"},
    {"threat"},
    {"insult"},
    {"identity_hate", "identity_attack"},
    {"severe_toxic", "severe_toxicity"},
    {"obscene"},
    {"sexual_explicit"},
)


class Detoxify(nn.Module):
    """Gives the seven features. One that a checkpoint lacks is zero."""

    choice: Tensor

    def __init__(self, checkpoint: str = ORIGINAL, *, allow_bfloat16: bool = False) -> None:
        super().__init__()
        self.model, self.tokenizer, outputs = _load(checkpoint)
        # `unbiased` has further outputs, for the identities that a text mentions.
        outputs += [""] * (self.model.config.num_labels - len(outputs))
        choice = [[float(name in names) for names in _FEATURE_NAMES] for name in outputs]
        self.register_buffer("choice", torch.tensor(choice))
        device = best_device()
        halved = allow_bfloat16 and has_fast_bfloat16(device)
        self.model.to(torch.bfloat16 if halved else torch.float32)
        self.to(device).eval()

    def forward(self, token_ids: Tensor, mask: Tensor) -> Tensor:
        logits: Tensor = self.model(input_ids=token_ids, attention_mask=mask).logits
        return logits.float().sigmoid() @ self.choice

    def score_batches(
        self, texts: Sequence[str], batch_size: int = 64
    ) -> Iterator[tuple[list[int], Floats]]:
        """Yield positions in `texts` and their scores, in length-sorted batches."""
        token_ids = self.tokenizer(list(texts), truncation=True)["input_ids"]
        order = sorted(range(len(texts)), key=lambda row: len(token_ids[row]))
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            batch = self.tokenizer.pad(
                {"input_ids": [token_ids[row] for row in rows]}, return_tensors="pt"
            ).to(self.choice.device)
            with torch.inference_mode():
                scores = self(batch["input_ids"], batch["attention_mask"])
            yield rows, scores.cpu().numpy()

    def scores(self, texts: Sequence[str]) -> Floats:
        features = np.zeros((len(texts), len(_FEATURE_NAMES)), np.float32)
        for rows, scores in self.score_batches(texts):
            features[rows] = scores
        return features

    def toxicity(self, texts: Sequence[str]) -> Floats:
        return self.scores(texts)[:, 0]


def _load(checkpoint: str) -> tuple[Any, Any, list[str]]:
    """The package's own names and files go through it. Anything else is on the hub, or a folder."""
    if checkpoint in detoxify.detoxify.MODEL_URLS:
        loaded = detoxify.Detoxify(checkpoint)
    elif checkpoint.endswith(".ckpt"):
        loaded = detoxify.Detoxify(checkpoint=checkpoint)
    else:
        model = AutoModelForSequenceClassification.from_pretrained(checkpoint)
        outputs = [name for _, name in sorted(model.config.id2label.items())]
        return model, AutoTokenizer.from_pretrained(checkpoint), outputs
    return loaded.model, loaded.tokenizer, loaded.class_names
