"""TAGA: an encoder whose attention pooling is biased by token attributions.

After Shah, Sah, Gupta and Singh (2026). There Detoxify supplies the attributions, at one pass a
word. Here the token head learns them, so that one pass gives class and explanation.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedModel, logging

from chatwarden.labels import LABELS

from .detoxify import CHANNELS
from .vocabulary import Origins

# The six classes, then self-harm.
OUTPUTS = len(LABELS) + 1
_MASKED = -1e4


class TagaOutput(NamedTuple):
    logits: Tensor
    attribution_logits: Tensor


class Taga(nn.Module):
    def __init__(self, encoder: PreTrainedModel, dropout: float) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size
        self.content_score = nn.Sequential(nn.Linear(width, 256), nn.Tanh(), nn.Linear(256, 1))
        self.attribution_bias = nn.Sequential(nn.Linear(CHANNELS, 16), nn.GELU(), nn.Linear(16, 1))
        self.token_head = nn.Sequential(*_hidden(width, 64, dropout), nn.Linear(64, CHANNELS))
        self.classifier = nn.Sequential(
            *_hidden(2 * width, 512, dropout), *_hidden(512, 256, dropout), nn.Linear(256, OUTPUTS)
        )
        for layer in self.attribution_bias:
            if isinstance(layer, nn.Linear):
                nn.init.normal_(layer.weight, std=0.02)

    def forward(self, token_ids: Tensor, mask: Tensor) -> TagaOutput:
        states = self.encoder(input_ids=token_ids, attention_mask=mask).last_hidden_state
        attribution_logits = self.token_head(states)
        # Detached, so that the head answers to the teacher alone and stays an explanation.
        bias = self.attribution_bias(attribution_logits.detach().sigmoid())
        scores = (self.content_score(states) + bias).squeeze(-1).masked_fill(~mask, _MASKED)
        pooled = (scores.softmax(-1).unsqueeze(1) @ states).squeeze(1)
        logits = self.classifier(torch.cat([states[:, 0], pooled], -1))
        return TagaOutput(logits, attribution_logits)


def _hidden(inputs: int, outputs: int, dropout: float) -> list[nn.Module]:
    return [nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(dropout)]


def pretrained_encoder(name: str, layers: int, origins: Origins) -> PreTrainedModel:
    """Load an encoder's first layers, with embeddings for a changed vocabulary."""
    # It would list the dropped layers as if that were a fault.
    logging.set_verbosity_error()
    config = AutoConfig.from_pretrained(name)
    config.num_hidden_layers = min(layers, config.num_hidden_layers)
    encoder = _without_pooler(AutoModel.from_pretrained(name, config=config, dtype=torch.float32))
    old = encoder.get_input_embeddings().weight.detach()
    embeddings = torch.stack([old[ids].mean(dim=0) for ids in origins])
    encoder.set_input_embeddings(
        nn.Embedding(len(origins), embeddings.shape[1], _weight=embeddings)
    )
    encoder.config.vocab_size = len(origins)
    return encoder


def blank_encoder(config: dict[str, Any]) -> PreTrainedModel:
    return _without_pooler(AutoModel.from_config(AutoConfig.for_model(**config)))


def _without_pooler(encoder: PreTrainedModel) -> PreTrainedModel:
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder
