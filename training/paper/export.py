"""Turns a finished run of the paper's preset into a model folder, with its Detoxify models."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

from chatwarden.scoring import model_folder
from chatwarden.scoring.blend import Blend, Gate

from ..chat.detoxify import Detoxify
from ..chat.evaluation import evaluate
from ..chat.graph import write_graph, write_token_graph
from ..chat.stored_network import load_network
from ..chat.taga import OUTPUTS, Design
from ..chat.vocabulary import for_serving
from ..errors import TrainingError
from ..exporting import staged, write_card, write_manifest
from ..metrics import format_report
from ..run_folder import RunFolder
from .recipe import PaperRecipe

# The network alone gives the classes of every message, and the linear model gives self-harm.
_BLEND = Blend(linear=(0, 0, 1), network=(1, 1, 0), bias=(0,) * OUTPUTS)
_NO_GATE = Gate(0, 0, 0)

_CARD = """\
# Model card: {version}

TAGA (Shah, Sah, Gupta and Singh, 2026) as the paper has it, on `{recipe.encoder}`. The Detoxify
models `{recipe.guides[0]}` and `{recipe.guides[1]}` are in this folder too. Both read every
message, and the first reads a toxic one again for each word.
`docs/paper.md` says what the paper leaves open.

`chatwarden train --preset paper` and `chatwarden export` made it. `model.json` holds the recipe.

## Sources

{sources}

## Figures

"Acted on" is any action but `allow`, under `standard` unless another preset is named.

{figures}

## Known weaknesses

- It knows one game's chat, where long sentences and identity words are mostly toxic.
- Its scores are not calibrated, and the presets' thresholds were not chosen for it.
- The self-harm signal comes from the shipped model's n-grams alone.
- It is too slow for live chat on a CPU.
"""


def export(
    run: RunFolder,
    destination: Path,
    data_dir: Path,
    checks: Sequence[Path] = (),
    *,
    peer: bool = False,
) -> None:
    plan = run.plan()
    recipe = msgspec.convert(plan.recipe, PaperRecipe)
    if recipe.design is not Design.GUIDED or not recipe.preprocessing:
        raise TrainingError(
            f"{run.path} holds one step of the ablation, and the engine serves only the whole "
            "design. Train again without `design` and `preprocessing` in the recipe."
        )
    network = load_network(run, recipe.design)
    with staged(destination) as folder:
        for name in model_folder.LINEAR, model_folder.TOKENIZER:
            shutil.copyfile(run.path / name, folder / name)
        write_graph(network.model, folder / model_folder.NETWORK)
        names = {each: f"guide-{place}" for place, each in enumerate(dict.fromkeys(recipe.guides))}
        for checkpoint, name in names.items():
            graph, tokenizer = model_folder.guide_files(folder, name)
            guide = Detoxify(checkpoint).cpu()
            write_token_graph(guide, graph, ["features"])
            for_serving(guide.tokenizer.backend_tokenizer).save(str(tokenizer), pretty=False)
        write_manifest(
            folder,
            model_folder.ChatManifest,
            plan,
            blend=_BLEND,
            gate=_NO_GATE,
            encoder_config=network.encoder_config,
            guides=tuple(names[checkpoint] for checkpoint in recipe.guides),
        )
        figures = format_report(evaluate(folder, data_dir, checks, peer=peer))
        write_card(folder, _CARD, plan, recipe=recipe, figures=figures)
