"""Trains the chat model into a run folder.

The network first learns the general sources. From there one copy for each fold learns GameTox,
and their weights are averaged. So the models that cross-validate also make the result.
"""

import copy
from pathlib import Path

import msgspec
import structlog
import torch
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from chatwarden.files import replacing
from chatwarden.scoring import model_folder
from chatwarden.scoring.ngrams import NgramModel

from ..data.written import WRITTEN
from ..encoders import pretrained_encoder, pretrained_tokenizer
from ..ngram_features import Tensors
from ..own_labels import OWN
from ..run_folder import RunFolder
from .corpus import add_attributions, load_rows
from .fitting import fit, predict
from .folds import Fold, split
from .identity import self_descriptions
from .linear import fit_linear
from .own_file import read_own_chat
from .predictions import FILE as PREDICTIONS
from .predictions import Predictions
from .recipe import Recipe
from .rows import Row
from .sampling import draw_epoch
from .sources import GAMETOX, PAIRS
from .stored_network import save_shape
from .taga import Taga
from .teacher import Teacher
from .vocabulary import fit_vocabulary, without_closing_token

# N-grams say little about a longer text, and it costs the most to fit.
_LONGEST_FOR_NGRAMS = 100


def train(
    recipe: Recipe, run: RunFolder, data_dir: Path, cache_dir: Path, own_file: Path | None = None
) -> None:
    rows = load_rows(recipe, data_dir, read_own_chat(own_file) if own_file else ())
    sources = [OWN, *recipe.sources] if own_file else recipe.sources
    counts = {name: sum(row.source == name for row in rows) for name in sources}
    run.claim("chat", recipe, counts, rows)
    rows = add_attributions(rows, Teacher(recipe.teacher, cache_dir))
    general = [row for row in rows if row.source != GAMETOX]
    if any(row.source == WRITTEN for row in general):
        general += self_descriptions()

    model, tokenizer = _start(recipe, rows)
    save_shape(model, tokenizer, run)
    folds = list(split(rows, recipe, data_dir))
    # GameTox would wash out the fine differences of the pairs, so they are learned beside it.
    if first := [row for row in general if not (folds and row.source == PAIRS)]:
        drawn = [draw_epoch(first, recipe, epoch) for epoch in range(recipe.epochs)]
        fit(model, tokenizer, first, drawn, recipe, run.part("general"))
    members = [
        _learn_fold(copy.deepcopy(model), tokenizer, general, fold, number, recipe, run)
        for number, fold in enumerate(folds, 1)
    ]
    run.save({"model": _average(members or [model])})
    linear = _fit_linear(general + [row for row in rows if row.source == GAMETOX], recipe)
    with replacing(run.path / model_folder.LINEAR) as path:
        save_file(linear, path)


def _start(recipe: Recipe, rows: list[Row]) -> tuple[Taga, Tokenizer]:
    torch.manual_seed(recipe.seed)
    full = pretrained_tokenizer(recipe.encoder)
    # A pair says each word twice, which would make rare ones look frequent.
    texts = [row.text for row in rows if row.source != PAIRS]
    tokenizer, origins = fit_vocabulary(full, texts, recipe.vocabulary_size)
    encoder = pretrained_encoder(recipe.encoder, recipe.layers, origins)
    return Taga(encoder, recipe.dropout), without_closing_token(tokenizer)


def _learn_fold(
    model: Taga,
    tokenizer: Tokenizer,
    general: list[Row],
    fold: Fold,
    number: int,
    recipe: Recipe,
    run: RunFolder,
) -> Taga:
    structlog.get_logger().info("Learning GameTox", fold=number, folds=recipe.folds)
    part, rows = run.part(f"fold-{number}"), general + fold.rows
    settings = msgspec.structs.replace(
        recipe, seed=recipe.seed + number, learning_rate=recipe.fold_learning_rate
    )
    drawn = [
        draw_epoch(rows, recipe, (number, epoch), replaying=True)
        for epoch in range(recipe.fold_epochs)
    ]
    fit(model, tokenizer, fold.rows, drawn, settings, part)
    if not (file := part.path / PREDICTIONS).exists():
        unseen = [Row(each.text, each.labels, None, GAMETOX) for each in fold.held_out]
        linear = NgramModel(**_fit_linear(rows, recipe)).logits([row.text for row in unseen])
        Predictions(fold.held_out, linear, predict(model, tokenizer, unseen)).save(file)
    return model


def _fit_linear(rows: list[Row], recipe: Recipe) -> Tensors:
    structlog.get_logger().info("Fitting the linear model")
    drawn = draw_epoch(rows, recipe, "linear")
    # Real game chat counts twice, as n-grams cannot tell its rules from another source's.
    drawn += draw_epoch([row for row in rows if row.source == GAMETOX], recipe, "again")
    short = [row for row in drawn if len(row.text) <= _LONGEST_FOR_NGRAMS]
    return fit_linear(short, recipe.ngram_bits, recipe.ngram_penalty)


def _average(members: list[Taga]) -> dict[str, torch.Tensor]:
    states = [member.state_dict() for member in members]
    return {name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]}
