"""Turns a finished German run into a model folder: weights and card together."""

import shutil
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from chatwarden.german.detection import WORDS
from chatwarden.german.heads import OUTPUTS, to_probabilities
from chatwarden.german.scorer import WINDOW, GermanManifest
from chatwarden.scoring import model_folder
from chatwarden.scoring.network import Network
from chatwarden.scoring.ngrams import NgramModel
from chatwarden.text import normalise

from ..chat.graph import write_int8_graph
from ..chat.stored_network import load_network
from ..errors import TrainingError
from ..exporting import staged, write_card, write_manifest
from ..metrics import format_report
from ..run_folder import RunFolder
from .calibration import fit_blend, fit_gate
from .card import CARD
from .corpus import load_posts
from .evaluation import evaluate, joint_figures
from .linear import logits_of
from .posts import of_split
from .recipes import GermanRecipe
from .tasks import TASKS
from .train import joint_answers


def export(run: RunFolder, destination: Path, data_dir: Path) -> None:
    plan = run.plan()
    if plan.recipe["preset"] in TASKS:
        raise TrainingError(
            "The paper's model for one task cannot moderate chat. Measure it with `chatwarden "
            "evaluate --run`, or train with --german and no preset."
        )
    recipe = msgspec.convert(plan.recipe, GermanRecipe)
    network = load_network(run, outputs=OUTPUTS)
    posts, answers = load_posts(recipe, data_dir), joint_answers(run)
    unseen = [post for post in of_split(posts, "validation") if len(post.text) <= WINDOW]
    texts = [normalise(post.text).text for post in unseen]
    with staged(destination) as folder:
        for name in model_folder.LINEAR, model_folder.TOKENIZER, WORDS:
            shutil.copyfile(run.path / name, folder / name)
        write_int8_graph(network.model, network.tokenizer, texts, folder / model_folder.NETWORK)
        ngrams = NgramModel.load(folder / model_folder.LINEAR)
        linear, own = logits_of(ngrams, texts), Network(folder).run(texts).logits
        blend = fit_blend(unseen, linear, own)
        read = [replace(post, text=text) for post, text in zip(unseen, texts, strict=True)]
        gate = fit_gate(read, linear, blend.logits(linear, own))
        fields = {"blend": blend, "gate": gate, "encoder_config": network.encoder_config}
        write_manifest(folder, GermanManifest, plan, **fields)

        # The joint model gets the same help from the n-grams, and the same calibration.
        joint_blend = fit_blend(unseen, linear, np.array([answers[post.text] for post in unseen]))
        tested = of_split(posts, "test")
        report = evaluate(folder, tested)
        if compared := [post for post in tested if post.text in answers]:
            logits = joint_blend.logits(
                logits_of(ngrams, [normalise(post.text).text for post in compared]),
                np.array([answers[post.text] for post in compared]),
            )
            report["The joint model, its teacher"] = list(
                joint_figures(compared, to_probabilities(logits))
            )
        options = "" if recipe == GermanRecipe() else " --recipe RECIPE.toml"
        write_card(
            folder, CARD, plan, recipe=recipe, options=options, figures=format_report(report)
        )
