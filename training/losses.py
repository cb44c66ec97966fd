"""Losses for rare classes and uncertain labels."""

import torch
from torch import Tensor


def class_weights(counts: Tensor, largest: float) -> Tensor:
    """TAGA's weights: the root of the inverse frequency, from 1 to `largest`."""
    return balanced_weights(counts).sqrt().clamp(1, largest)


def balanced_weights(counts: Tensor) -> Tensor:
    """Each class weighs the same in all."""
    return counts.sum() / (len(counts) * counts.clamp(min=1))


def focal_loss(
    logits: Tensor, possible: Tensor, weights: Tensor, *, gamma: float, smoothing: float
) -> Tensor:
    """Focal loss, where a row is right if its class is any of the `possible` ones.

    With no `gamma` it is weighted cross-entropy.
    """
    log_probabilities = logits.log_softmax(-1)
    log_right = log_probabilities.masked_fill(~possible, -torch.inf).logsumexp(-1)
    smoothed = -(1 - smoothing) * log_right - smoothing * log_probabilities.mean(-1)
    row_weights = torch.where(possible, weights, torch.inf).amin(-1)
    return (row_weights * (1 - log_right.exp()).clamp(min=1e-6) ** gamma * smoothed).mean()
