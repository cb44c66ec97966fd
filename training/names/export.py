"""Turns a finished name run into a model folder: weights and card together."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from chatwarden.names.bigrams import BigramSettings
from chatwarden.names.model_files import LEXICON, NameManifest
from chatwarden.names.spelling import Spelling
from chatwarden.scoring import model_folder

from ..exporting import staged, write_card, write_manifest
from ..run_folder import RunFolder
from .card import CARD
from .combination import fit_weights
from .corpus import Corpus
from .evaluation import evaluate, load_scorer
from .network import NameNetwork, write_graph
from .recipe import NameRecipe
from .train import BIGRAMS, CORPUS


def export(run: RunFolder, destination: Path, checks: Sequence[Path] = ()) -> None:
    plan = run.plan()
    recipe = msgspec.convert(plan.recipe, NameRecipe)
    network = NameNetwork(recipe)
    network.load_state_dict(run.finished_weights())
    corpus = msgspec.json.decode((run.path / CORPUS).read_bytes(), type=Corpus)
    bigrams = msgspec.json.decode((run.path / BIGRAMS).read_bytes(), type=BigramSettings)
    with staged(destination) as folder:
        write_graph(network, folder / model_folder.NETWORK)
        shutil.copyfile(run.path / model_folder.LINEAR, folder / model_folder.LINEAR)
        terms = msgspec.json.format(msgspec.json.encode(corpus.terms), indent=1)
        (folder / LEXICON).write_bytes(terms + b"\n")
        manifest = partial(write_manifest, folder, NameManifest, plan, bigrams=bigrams)
        # The scorer gathers the evidence that its own weights are fitted on.
        manifest(weights=())
        rows = [row for row in corpus.rows if row.split == "validation"]
        features, _ = load_scorer(folder).evidence([Spelling(row.text) for row in rows])
        manifest(weights=fit_weights(features, rows))
        options = "" if recipe == NameRecipe() else " --recipe RECIPE.toml"
        write_card(folder, CARD, plan, options=options, figures=evaluate(folder, corpus, checks))
