"""Turns a finished run into a model folder: weights and card together."""

import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file

from chatwarden.scoring import model_folder
from chatwarden.scoring.blend import Blend, Gate
from chatwarden.scoring.network import Network
from chatwarden.scoring.ngrams import NgramModel
from chatwarden.scoring.windows import WINDOW
from chatwarden.text import normalise

from ..exporting import staged, write_card, write_manifest
from ..metrics import format_report
from ..run_folder import RunFolder
from .batches import pad
from .calibration import fit_blend, fit_gate
from .card import CARD
from .evaluation import evaluate
from .examples import Example
from .graph import quantise, write_graph
from .recipe import Recipe
from .sources import gametox, written_held_out
from .train import TrainedRun

_RANGE_SAMPLES = 1024


def export(
    run_folder: RunFolder,
    destination: Path,
    data_dir: Path,
    checks: Sequence[Path] = (),
    *,
    peer: bool = False,
) -> None:
    run = TrainedRun(run_folder)
    examples = written_held_out("validation")
    examples += _padded(examples)
    with_public_data = bool(run.recipe.sources.get("gametox"))
    if with_public_data:
        examples += gametox(data_dir, "val")
    examples = [
        msgspec.structs.replace(example, text=text)
        for example in examples
        if 0 < len(text := normalise(example.text).text) <= WINDOW
    ]
    with staged(destination) as folder:
        for name in model_folder.LINEAR, model_folder.TOKENIZER:
            shutil.copyfile(run_folder.path / name, folder / name)
        sample = random.Random(0).choices(examples, k=_RANGE_SAMPLES)
        # One at a time, since padding tokens would stretch the ranges.
        inputs = (pad([run.tokenizer.encode(example.text)]) for example in sample)
        write_graph(quantise(run.model, inputs), folder / model_folder.NETWORK)
        blend, gate = _calibrate(folder, examples)
        fields = {"blend": blend, "gate": gate, "encoder_config": run.encoder_config}
        write_manifest(folder, model_folder.ChatManifest, run.plan, **fields)
        report = evaluate(folder, data_dir if with_public_data else None, checks, peer=peer)
        options = "" if run.recipe == Recipe() else " --recipe RECIPE.toml"
        figures = format_report(report)
        write_card(folder, CARD, run.plan, recipe=run.recipe, options=options, figures=figures)


def _padded(examples: list[Example]) -> list[Example]:
    """Each example again beside a harmless one, so that calibration sees diluted abuse too."""
    chance = random.Random(0)
    fillers = [example.text for example in examples if example.group == "ordinary"]
    return [
        msgspec.structs.replace(
            example, text=" ".join(chance.sample([example.text, chance.choice(fillers)], 2))
        )
        for example in examples
    ]


def _calibrate(folder: Path, examples: list[Example]) -> tuple[Blend, Gate]:
    texts = [example.text for example in examples]
    lengths = np.array([len(text) for text in texts])
    linear = NgramModel(**load_file(folder / model_folder.LINEAR)).logits(texts)
    network = Network(folder / model_folder.NETWORK, folder / model_folder.TOKENIZER).run(texts)
    blend = fit_blend(linear, network.logits, lengths, examples)
    gate = fit_gate(linear, blend.logits(linear, network.logits, lengths), lengths, examples)
    return blend, gate
