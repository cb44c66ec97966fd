"""Turns a finished run into a model folder: weights and card together."""

import hashlib
import random
import shutil
import tempfile
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file

from chatwarden.scoring import model_folder
from chatwarden.scoring.network import Network
from chatwarden.scoring.ngrams import NgramModel
from chatwarden.scoring.windows import WINDOW
from chatwarden.text import normalise

from ..files import replacing
from ..run_folder import RunFolder
from .batches import pad
from .calibration import fit_blend, fit_gate
from .card import write_card
from .evaluation import evaluate
from .examples import Example
from .graph import quantise, write_graph
from .sources import gametox, written_held_out
from .train import TrainedRun

_RANGE_SAMPLES = 1024
_WEIGHT_FILES = (model_folder.NETWORK, model_folder.LINEAR, model_folder.TOKENIZER)


def export(run_folder: RunFolder, destination: Path, data_dir: Path, *, peer: bool) -> None:
    run = TrainedRun(run_folder)
    examples = written_held_out("validation")
    with_public_data = bool(run.plan.recipe.sources.get("gametox"))
    if with_public_data:
        examples += gametox(data_dir, "val")
    examples = [
        msgspec.structs.replace(example, text=text)
        for example in examples
        if 0 < len(text := normalise(example.text).text) <= WINDOW
    ]
    # Built aside, so that a failed export leaves the old model working.
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in model_folder.LINEAR, model_folder.TOKENIZER:
            shutil.copyfile(run_folder.path / name, folder / name)
        sample = random.Random(0).choices(examples, k=_RANGE_SAMPLES)
        # One at a time, since padding tokens would stretch the ranges.
        inputs = (pad([run.tokenizer.encode(example.text)]) for example in sample)
        write_graph(quantise(run.model, inputs), folder / model_folder.NETWORK)
        _write_manifest(folder, run, examples)
        report = evaluate(folder, data_dir if with_public_data else None, peer=peer)
        write_card(folder, run.plan, report)
        for file in sorted(folder.iterdir(), key=lambda file: file.name == model_folder.MANIFEST):
            with replacing(destination / file.name) as partial:
                shutil.copyfile(file, partial)


def _write_manifest(folder: Path, run: TrainedRun, examples: list[Example]) -> None:
    texts = [example.text for example in examples]
    lengths = np.array([len(text) for text in texts])
    linear = NgramModel(**load_file(folder / model_folder.LINEAR)).logits(texts)
    network = Network(folder / model_folder.NETWORK, folder / model_folder.TOKENIZER).run(texts)
    blend = fit_blend(linear, network.logits, lengths, examples)
    gate = fit_gate(linear, blend.logits(linear, network.logits, lengths), lengths, examples)
    sums = {name: model_folder.checksum(folder / name) for name in _WEIGHT_FILES}
    digest = hashlib.sha256(msgspec.json.encode([sums, blend, gate])).hexdigest()
    manifest = model_folder.Manifest(
        format=model_folder.FORMAT,
        version=f"chat-{digest[:8]}",
        blend=blend,
        gate=gate,
        encoder_config=run.encoder_config,
        recipe=msgspec.to_builtins(run.plan.recipe),
        sha256=sums,
    )
    content = msgspec.json.format(msgspec.json.encode(manifest))
    (folder / model_folder.MANIFEST).write_bytes(content + b"\n")
