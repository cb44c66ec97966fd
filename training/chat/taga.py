"""TAGA: an encoder whose attention pooling is biased by token attributions.

After Shah, Sah, Gupta and Singh (2026). There Detoxify supplies the attributions, at one pass a
word. In the shipped design the token head learns them, so one pass gives class and explanation.
"""

from enum import StrEnum
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from chatwarden.labels import LABELS
from chatwarden.scoring.leave_one_out import CHANNELS, FEATURES

from .packing import token_states

# The six classes, then self-harm.
OUTPUTS = len(LABELS) + 1
_MASKED = -1e4


class Design(StrEnum):
    # A linear head on the first token.
    PLAIN = "plain"
    # Attention pooling and the deep head.
    POOLED = "pooled"
    # The paper's: two Detoxify models give attributions and sentence features.
    GUIDED = "guided"
    SELF_GUIDED = "self_guided"


class TagaOutput(NamedTuple):
    logits: Tensor
    # None in the designs without a token head.
    attribution_logits: Tensor | None


class Taga(nn.Module):
    def __init__(
        self,
        encoder: PreTrainedModel,
        dropout: float,
        design: Design = Design.SELF_GUIDED,
        outputs: int = OUTPUTS,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.design = design
        width = encoder.config.hidden_size
        if design is Design.PLAIN:
            self.classifier = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, outputs))
            return
        self.content_score = nn.Sequential(nn.Linear(width, 256), nn.Tanh(), nn.Linear(256, 1))
        inputs = 2 * width + (2 * FEATURES if design is Design.GUIDED else 0)
        self.classifier = nn.Sequential(
            *_hidden(inputs, 512, dropout), *_hidden(512, 256, dropout), nn.Linear(256, outputs)
        )
        if design is Design.POOLED:
            return
        channels = 1 if design is Design.GUIDED else CHANNELS
        self.token_head = nn.Sequential(*_hidden(width, 64, dropout), nn.Linear(64, channels))
        self.attribution_bias = nn.Sequential(nn.Linear(CHANNELS, 16), nn.GELU(), nn.Linear(16, 1))
        for layer in self.attribution_bias:
            if isinstance(layer, nn.Linear):
                nn.init.normal_(layer.weight, std=0.02)

    def forward(
        self,
        token_ids: Tensor,
        mask: Tensor,
        attributions: Tensor | None = None,
        features: Tensor | None = None,
    ) -> TagaOutput:
        """Only the guided design reads `attributions` and `features`."""
        states = token_states(self.encoder, token_ids, mask)
        if self.design is Design.PLAIN:
            return TagaOutput(self.classifier(states[:, 0]), None)
        scores, attribution_logits = self.content_score(states), None
        if self.design is not Design.POOLED:
            attribution_logits = self.token_head(states)
            if self.design is Design.SELF_GUIDED:
                # Detached, so that the head answers to the teacher alone and stays an explanation.
                attributions = attribution_logits.detach().sigmoid()
            scores = scores + self.attribution_bias(attributions)
        shares = scores.squeeze(-1).masked_fill(~mask, _MASKED).softmax(-1)
        summary = [states[:, 0], (shares.unsqueeze(1) @ states).squeeze(1)]
        if self.design is Design.GUIDED:
            assert features is not None
            summary.append(features)
        return TagaOutput(self.classifier(torch.cat(summary, -1)), attribution_logits)


def _hidden(inputs: int, outputs: int, dropout: float) -> list[nn.Module]:
    return [nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(dropout)]
