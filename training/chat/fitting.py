"""Fits a TAGA network to rows: the settings, the loss and the optimiser of every chat recipe."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import msgspec
import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from chatwarden.scoring.blend import Floats

from ..hardware import best_device, mixed_precision
from ..loop import optimise
from ..losses import class_weights, focal_loss
from ..recipes import Count, Share
from ..run_folder import RunFolder
from .batches import Batch, collate, plan_batches, targets
from .rows import Row
from .taga import OUTPUTS, Design, Taga, TagaOutput

_ROWS_PER_PREDICTION = 256

# A batch, with the share of all steps that comes before it.
_Step = tuple[float, list[tuple[Row, Encoding]]]


class Optimising(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seed: int = 1
    dropout: Share = 0.15

    attribution_weight: float = 0.5

    epochs: Count = 3
    batch_size: Count = 96
    learning_rate: float = 1.8e-4
    head_rate_factor: float = 5
    # A word that is seen a few times moves too little at the encoder's rate.
    embedding_rate_factor: float = 3
    weight_decay: float = 0.01
    warm_up: Share = 0.06


class Fitting(Optimising, frozen=True):
    focal_gamma: float = 2
    label_smoothing: Share = 0.02
    largest_class_weight: float = 2


def fit(
    model: Taga,
    tokenizer: Tokenizer,
    rows: Sequence[Row],
    drawn: Sequence[list[Row]],
    settings: Fitting,
    run: RunFolder,
) -> None:
    """`drawn` is what each epoch shows. Class weights come from `rows`, before any sampling."""
    torch.manual_seed(settings.seed)
    device = best_device()
    model.to(device)
    counts = targets(rows).possible[[len(row.labels) == 1 for row in rows]].sum(0)
    weights = class_weights(counts, settings.largest_class_weight).to(device)
    sizes = (math.ceil(len(epoch) / settings.batch_size) for epoch in drawn)
    *first_steps, steps = accumulate(sizes, initial=0)

    def steps_of(epoch: int) -> list[_Step]:
        seed = f"{settings.seed}/{epoch}"
        batches = plan_batches(drawn[epoch], tokenizer, settings.batch_size, seed)
        return [(step / steps, pairs) for step, pairs in enumerate(batches, first_steps[epoch])]

    def loss_of(step: _Step) -> Tensor:
        progress, pairs = step
        batch = Batch(*(tensor.to(device) for tensor in collate(pairs)))
        return taga_loss(model, batch, weights, settings, progress)

    epochs = [partial(steps_of, epoch) for epoch in range(len(drawn))]
    optimiser = optimiser_for(model, settings)
    optimise(model, optimiser, epochs, loss_of, run, total_steps=steps, warm_up=settings.warm_up)


def optimiser_for(model: Taga, settings: Optimising) -> torch.optim.Optimizer:
    table = model.encoder.get_input_embeddings().weight
    encoder = [value for value in model.encoder.parameters() if value is not table]
    head = [value for name, value in model.named_parameters() if not name.startswith("encoder.")]
    parts = (
        ([table], settings.embedding_rate_factor),
        (encoder, 1),
        (head, settings.head_rate_factor),
    )
    groups = [{"params": part, "lr": settings.learning_rate * factor} for part, factor in parts]
    return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)


def taga_loss(
    model: Taga, batch: Batch, weights: Tensor, settings: Fitting, progress: float
) -> Tensor:
    output: TagaOutput = model(batch.token_ids, batch.mask, batch.attributions, batch.features)
    logits = output.logits.float()
    loss = focal_loss(
        logits[:, :-1],
        batch.possible,
        weights,
        gamma=settings.focal_gamma,
        smoothing=settings.label_smoothing,
    ) + binary_cross_entropy_with_logits(
        logits[:, -1], batch.self_harm.clamp(min=0), weight=(batch.self_harm >= 0).float()
    )
    if output.attribution_logits is None:
        return loss
    predicted = output.attribution_logits.float()
    if model.design is Design.GUIDED:
        error = predicted[..., 0].sigmoid() - batch.attributions.sum(-1).clamp(0, 1)
        term = (1 - progress) * error[batch.mask].square().mean()
    else:
        # Unlike the paper's, this term never fades: the head's output is what `spans` shows.
        term = attribution_loss(predicted, batch)
    return loss + settings.attribution_weight * term


def attribution_loss(predicted: Tensor, batch: Batch) -> Tensor:
    return binary_cross_entropy_with_logits(
        predicted[batch.taught], batch.attributions[batch.taught], reduction="sum"
    ) / batch.taught.sum().clamp(min=1)


def predict(model: Taga, tokenizer: Tokenizer, rows: Sequence[Row]) -> Floats:
    """Each row's logits."""
    device = best_device()
    model.to(device).eval()
    encodings = tokenizer.encode_batch([row.text for row in rows])
    order = sorted(range(len(rows)), key=lambda row: len(encodings[row]))
    logits = np.empty((len(rows), OUTPUTS), np.float32)
    for start in range(0, len(order), _ROWS_PER_PREDICTION):
        places = order[start : start + _ROWS_PER_PREDICTION]
        batch = collate([(rows[place], encodings[place]) for place in places])
        inputs = batch.token_ids, batch.mask, batch.attributions, batch.features
        with torch.inference_mode(), mixed_precision(device):
            output = model(*(tensor.to(device) for tensor in inputs))
        logits[places] = output.logits.float().cpu().numpy()
    return logits
