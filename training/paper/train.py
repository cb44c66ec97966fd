"""Trains the paper's model into a run folder."""

import random
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
import torch

from chatwarden.files import replacing
from chatwarden.scoring import model_folder
from chatwarden.scoring.leave_one_out import Guide, guidance, leave_one_out

from ..chat.corpus import normalised, with_attributions
from ..chat.examples import Example
from ..chat.fitting import fit
from ..chat.rows import Row
from ..chat.sampling import sample
from ..chat.sources import GAMETOX, gametox
from ..chat.stored_network import save_shape
from ..chat.taga import Design, Taga
from ..chat.teacher import Teacher
from ..chat.vocabulary import for_serving
from ..encoders import pretrained_encoder, pretrained_tokenizer
from ..errors import TrainingError
from ..hardware import best_device
from ..run_folder import RunFolder
from .recipe import PaperRecipe

# GameTox's validation split is an eighth the size of its training split.
_ONE_ROW_IN = 9


def train(recipe: PaperRecipe, run: RunFolder, data_dir: Path, cache_dir: Path) -> None:
    if not recipe.sources.get(GAMETOX):
        raise TrainingError("The paper learns from GameTox alone, so it cannot be left out.")
    examples = _examples(recipe, data_dir)
    run.claim("chat", recipe, {GAMETOX: len(examples)}, examples)
    rows = as_rows(examples, recipe, cached_guides(recipe, cache_dir))

    torch.manual_seed(recipe.seed)
    tokenizer = pretrained_tokenizer(recipe.encoder)
    tokenizer = for_serving(tokenizer, recipe.most_tokens)
    model = Taga(pretrained_encoder(recipe.encoder, recipe.layers), recipe.dropout, recipe.design)
    if best_device().type == "cuda":
        model.encoder.gradient_checkpointing_enable()
    save_shape(model, tokenizer, run)

    chance = random.Random(recipe.seed)
    shown = list(sample(rows, recipe.sources, recipe.oversampling, recipe.most_repeats, chance))
    drawn = [chance.sample(shown, len(shown)) for _ in range(recipe.epochs)]
    fit(model, tokenizer, rows, drawn, recipe, run)
    # The paper knows nothing of self-harm, which must still never be punished as abuse.
    with replacing(run.path / model_folder.LINEAR) as path:
        shutil.copyfile(model_folder.SHIPPED_CHAT_MODEL / model_folder.LINEAR, path)


def _examples(recipe: PaperRecipe, data_dir: Path) -> list[Example]:
    examples = list(gametox(data_dir))
    if recipe.data == "train_and_validation":
        examples += gametox(data_dir, "val")
    if recipe.data == "most_of_train":
        examples = random.Random(0).sample(examples, len(examples))[len(examples) // _ONE_ROW_IN :]
    return examples


def cached_guides(recipe: PaperRecipe, cache_dir: Path) -> list[Guide]:
    teachers = {name: Teacher(name, cache_dir) for name in recipe.guides}
    return [teachers[name].scores for name in recipe.guides]


def as_rows(examples: Iterable[Example], recipe: PaperRecipe, guides: Sequence[Guide]) -> list[Row]:
    examples = normalised(examples) if recipe.preprocessing else examples
    rows = [Row(each.text, each.labels, None, GAMETOX) for each in examples]
    texts = [row.text for row in rows]
    if recipe.design is Design.SELF_GUIDED:
        return list(map(with_attributions, rows, leave_one_out(texts, guides[0])[1]))
    if recipe.design is Design.GUIDED:
        return [
            msgspec.structs.replace(row, features=features, attributions=attributions)
            for row, features, attributions in zip(rows, *guidance(texts, guides), strict=True)
        ]
    return rows
