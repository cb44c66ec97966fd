"""The paper's network: an encoder, the mean of its token states, and a linear head."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from tokenizers import Encoding
from torch import Tensor, nn

from chatwarden.scoring.blend import Floats

from ..chat.batches import pad
from ..chat.packing import token_states
from ..chat.vocabulary import for_serving
from ..encoders import pretrained_encoder, pretrained_tokenizer
from ..errors import TrainingError
from ..hardware import best_device, mixed_precision
from ..progress import track
from .recipes import LargeModel

_TOKENS_PER_RUN = 2048


@cache
def _remembered(encoder: str, frozen_layers: int) -> dict[tuple[int, ...], Tensor]:
    """What the frozen layers gave for each text. Every epoch and trial would get the same."""
    return {}


class MeanPooled(nn.Module):
    def __init__(self, recipe: LargeModel, outputs: int) -> None:
        super().__init__()
        torch.manual_seed(recipe.seed)
        self.encoder = pretrained_encoder(recipe.encoder, recipe.layers)
        config = self.encoder.config
        most_tokens = min(recipe.most_tokens, config.max_position_embeddings)
        self.tokenizer = for_serving(pretrained_tokenizer(recipe.encoder), most_tokens)
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(config.hidden_size, outputs))
        self._frozen = recipe.frozen_layers
        self._below = _remembered(recipe.encoder, self._frozen)
        if self._frozen:
            if config.model_type != "bert":
                raise TrainingError("Only a BERT's layers can be frozen. Set frozen_layers to 0.")
            self.encoder.embeddings.requires_grad_(False)
            self.encoder.encoder.layer[: self._frozen].requires_grad_(False)
        self.to(best_device())

    def forward(self, encodings: Sequence[Encoding]) -> Tensor:
        token_ids, mask = (tensor.to(best_device()) for tensor in pad(encodings))
        below = self._frozen_states(encodings).to(mask.device) if self._frozen else None
        states = token_states(self.encoder, token_ids, mask, slice(self._frozen, None), below)
        logits: Tensor = self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return logits.float()

    def _frozen_states(self, encodings: Sequence[Encoding]) -> Tensor:
        if new := [each for each in encodings if tuple(each.ids) not in self._below]:
            token_ids, mask = (tensor.to(best_device()) for tensor in pad(new))
            self.encoder.eval()
            with torch.no_grad():
                states = token_states(self.encoder, token_ids, mask, slice(self._frozen))
            self.encoder.train(self.training)
            for each, rows in zip(new, states, strict=True):
                self._below[tuple(each.ids)] = rows[: len(each)].to(
                    "cpu", torch.bfloat16, copy=True
                )
        return torch.cat([self._below[tuple(each.ids)] for each in encodings]).float()

    def logits(self, texts: Sequence[str]) -> Floats:
        self.eval()
        encodings = self.tokenizer.encode_batch(list(texts))
        order = sorted(range(len(encodings)), key=lambda row: len(encodings[row]))
        batches: list[list[Encoding]] = [[]]
        for encoding in (encodings[row] for row in order):
            if batches[-1] and len(encoding) * (len(batches[-1]) + 1) > _TOKENS_PER_RUN:
                batches.append([])
            batches[-1].append(encoding)
        with torch.no_grad(), mixed_precision(best_device()):
            logits = torch.cat([self(batch) for batch in track(batches, "Scoring", len(batches))])
        return logits.cpu().numpy()[np.argsort(order)]
