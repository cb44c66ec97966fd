"""Trains the chat model into a run folder."""

import json
import math
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import structlog
import torch
from safetensors.numpy import save_file
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoTokenizer

from chatwarden.files import replacing
from chatwarden.scoring import model_folder

from ..hardware import best_device
from ..loop import optimise
from ..losses import class_weights, focal_loss
from ..own_labels import OWN
from ..run_folder import RunFolder
from .batches import Batch, collate, plan_batches, targets
from .corpus import Row, add_attributions, load_rows
from .identity import balancing_rows
from .linear import fit_linear
from .own_file import read_own_chat
from .recipe import Recipe
from .sampling import draw_epoch
from .taga import Taga, blank_encoder, pretrained_encoder
from .teacher import Teacher
from .vocabulary import fit_vocabulary

_ENCODER_CONFIG = "encoder.json"


def train(
    recipe: Recipe, run: RunFolder, data_dir: Path, cache_dir: Path, own_file: Path | None = None
) -> None:
    rows = load_rows(recipe, data_dir, read_own_chat(own_file) if own_file else ())
    sources = [OWN, *recipe.sources] if own_file else recipe.sources
    counts = {name: sum(row.source == name for row in rows) for name in sources}
    run.claim("chat", recipe, counts, rows)
    rows = add_attributions(rows, Teacher(recipe.teacher, cache_dir))
    _train_network(rows, recipe, run)
    _train_linear(rows, recipe, run)


def _train_linear(rows: list[Row], recipe: Recipe, run: RunFolder) -> None:
    structlog.get_logger().info("Fitting the linear model")
    # Epochs differ by their samples, so the linear model takes the rows of two.
    drawn = [row for epoch in range(2) for row in draw_epoch(rows, recipe, epoch)]
    drawn += balancing_rows(rows, recipe.seed)
    with replacing(run.path / model_folder.LINEAR) as path:
        save_file(fit_linear(drawn, recipe.ngram_bits, recipe.ngram_penalty), path)


def _train_network(rows: list[Row], recipe: Recipe, run: RunFolder) -> None:
    torch.manual_seed(recipe.seed)
    full_tokenizer = AutoTokenizer.from_pretrained(recipe.encoder).backend_tokenizer
    tokenizer, origins = fit_vocabulary(
        full_tokenizer, [row.text for row in rows], recipe.vocabulary_size
    )
    tokenizer.save(str(run.path / model_folder.TOKENIZER), pretty=False)
    model = Taga(pretrained_encoder(recipe.encoder, recipe.layers, origins), recipe.dropout)
    (run.path / _ENCODER_CONFIG).write_text(model.encoder.config.to_json_string())
    device = best_device()
    model.to(device)

    head = [value for name, value in model.named_parameters() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW(
        [
            {"params": model.encoder.parameters()},
            {"params": head, "lr": recipe.learning_rate * recipe.head_rate_factor},
        ],
        lr=recipe.learning_rate,
        weight_decay=recipe.weight_decay,
        fused=True,
    )
    counts = targets([row for row in rows if len(row.labels) == 1]).possible.sum(0)
    weights = class_weights(counts, recipe.largest_class_weight).to(device)

    def loss_of(pairs: list[tuple[Row, Encoding]]) -> Tensor:
        batch = Batch(*(tensor.to(device) for tensor in collate(pairs)))
        return taga_loss(model, batch, weights, recipe)

    drawn = [draw_epoch(rows, recipe, epoch) for epoch in range(recipe.epochs)]
    epochs = [
        partial(plan_batches, epoch_rows, tokenizer, recipe.batch_size, f"{recipe.seed}/{epoch}")
        for epoch, epoch_rows in enumerate(drawn)
    ]
    steps = sum(math.ceil(len(epoch_rows) / recipe.batch_size) for epoch_rows in drawn)
    optimise(model, optimiser, epochs, loss_of, run, total_steps=steps, warm_up=recipe.warm_up)


def taga_loss(model: Taga, batch: Batch, weights: Tensor, recipe: Recipe) -> Tensor:
    logits, attribution_logits = (output.float() for output in model(batch.token_ids, batch.mask))
    classes = focal_loss(
        logits[:, :-1],
        batch.possible,
        weights,
        gamma=recipe.focal_gamma,
        smoothing=recipe.label_smoothing,
    )
    self_harm = binary_cross_entropy_with_logits(
        logits[:, -1], batch.self_harm.clamp(min=0), weight=(batch.self_harm >= 0).float()
    )
    # Unlike the paper's, this term never fades: the head's output is what `spans` shows.
    attributions = binary_cross_entropy_with_logits(
        attribution_logits[batch.taught], batch.attributions[batch.taught], reduction="sum"
    ) / batch.taught.sum().clamp(min=1)
    return classes + self_harm + recipe.attribution_weight * attributions


class TrainedRun:
    """What a finished run left on disk."""

    def __init__(self, run: RunFolder) -> None:
        self.plan = run.plan()
        self.recipe = msgspec.convert(self.plan.recipe, Recipe)
        weights = run.finished_weights()
        self.encoder_config: dict[str, Any] = json.loads((run.path / _ENCODER_CONFIG).read_bytes())
        self.tokenizer = Tokenizer.from_file(str(run.path / model_folder.TOKENIZER))
        self.model = Taga(blank_encoder(self.encoder_config), self.recipe.dropout).eval()
        self.model.load_state_dict(weights)
