"""Trains a finished model further, and writes the result as a model folder."""

import random
import shutil
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from chatwarden.scoring import model_folder
from chatwarden.scoring.screen import Screen

from ..chat.corpus import load_rows
from ..chat.fitting import fit
from ..chat.graph import rebuild, write_int8_graph
from ..chat.linear import adapt_linear
from ..chat.recipe import Recipe
from ..chat.sampling import sample
from ..data.written import WRITTEN
from ..errors import TrainingError
from ..exporting import staged, write_card, write_manifest
from ..own_labels import OWN
from ..run_folder import RunFolder
from .comparison import compare
from .recipe import AdaptationRecipe
from .split import in_windows, read_split

# The folder of the run that holds the result.
MODEL = "model"

_CARD = """\
# Model card: {version}

`{recipe.base}`, adapted to a studio's own chat by `chatwarden train --csv`. That model's sources,
licences and weaknesses hold for this one too. The weights have learned from players' messages and
can give away a little about them, so share the folder only with those who may read the file.

## Further sources

{sources}

## Figures

A fifth of the file was held out. The general rows are model-written and never trained on.
"Acted on" is any action but `allow`, under `standard`.

{figures}
"""


def adapt(recipe: AdaptationRecipe, run: RunFolder, file: Path, base: Path) -> str:
    """Return the comparison of the old model with the new."""
    manifest = model_folder.read_manifest(base, model_folder.ChatManifest)
    if manifest.guides:
        raise TrainingError(f"{base} has the paper's design, which cannot be adapted. Use another.")
    recipe = msgspec.structs.replace(recipe, base=manifest.version)
    training, held_out = read_split(file, recipe.seed)
    own = in_windows(training, Screen(base))
    taken = {row.text for row in own + held_out}
    known = [
        row for row in load_rows(Recipe(sources={WRITTEN: 1}), Path()) if row.text not in taken
    ]
    run.claim("chat", recipe, {OWN: len(own), WRITTEN: len(known)}, own)

    chance = random.Random(recipe.seed)
    rates = {
        OWN: np.clip(recipe.rows_an_epoch / len(own), 1, recipe.most_repeats).item(),
        WRITTEN: recipe.rows_an_epoch / len(known),
    }
    drawn = [list(sample(own + known, rates, {}, 1, chance)) for _ in range(recipe.epochs)]
    for epoch in drawn:
        chance.shuffle(epoch)
    model = rebuild(base)
    tokenizer = Tokenizer.from_file(str(base / model_folder.TOKENIZER))
    fit(model, tokenizer, own + known, drawn, recipe, run)

    with staged(run.path / MODEL) as folder:
        shutil.copyfile(base / model_folder.TOKENIZER, folder / model_folder.TOKENIZER)
        linear = adapt_linear(load_file(base / model_folder.LINEAR), drawn[0], recipe.ngram_penalty)
        save_file(linear, folder / model_folder.LINEAR)
        texts = [row.text for row in drawn[0]]
        write_int8_graph(model, tokenizer, texts, folder / model_folder.NETWORK)
        kept = {name: getattr(manifest, name) for name in ("blend", "gate", "encoder_config")}
        write_manifest(folder, model_folder.ChatManifest, run.plan(), **kept)
        figures = compare(base, folder, held_out)
        write_card(folder, _CARD, run.plan(), recipe=recipe, figures=figures)
    return figures


def export(run: RunFolder, destination: Path) -> None:
    """The run already holds the model folder."""
    if not (run.path / MODEL / model_folder.MANIFEST).exists():
        raise run.unfinished()
    with staged(destination) as folder:
        shutil.copytree(run.path / MODEL, folder, dirs_exist_ok=True)
