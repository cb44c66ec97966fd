"""The paper's ablation, E0 to E5, and one row more: attributions that the network predicts."""

import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import structlog

from chatwarden.files import replacing
from chatwarden.labels import LABELS

from ..chat.detoxify import Detoxify
from ..chat.examples import Example
from ..chat.fitting import predict
from ..chat.sources import gametox
from ..chat.stored_network import StoredNetwork, load_network
from ..chat.taga import Design
from ..errors import TrainingError
from ..metrics import binary_f1, interval, macro_f1, markdown_table
from ..run_folder import RunFolder
from .confusion import draw_confusion
from .recipe import PaperRecipe
from .train import as_rows, cached_guides, train

PICTURE = "confusion.png"
_TIMED_MESSAGES = 256


class _Phase(NamedTuple):
    adds: str
    in_the_paper: str
    # What the phase brings, at the value that does without it.
    without: dict[str, Any]


_PHASES = {
    "E0": _Phase("encoder, linear head, cross-entropy, raw text", "0.498", {}),
    "E1": _Phase("preprocessing", "0.509", {"preprocessing": False}),
    "E2": _Phase(
        "focal loss, class weights, smoothing",
        "0.511",
        {"focal_gamma": 0, "largest_class_weight": 1, "label_smoothing": 0},
    ),
    "E3": _Phase(
        "attention pooling, deep head, two learning rates",
        "0.496",
        {"design": Design.PLAIN, "head_rate_factor": 1},
    ),
    "E4": _Phase(
        "Detoxify features and attributions, oversampling, auxiliary loss",
        "0.591",
        {"design": Design.POOLED, "oversampling": {}},
    ),
    "E5": _Phase("a ninth more data", "0.618", {"data": "most_of_train"}),
}
_OURS = _Phase("E5 with self-predicted attributions, and no Detoxify at run time", "", {})


class _Result(msgspec.Struct):
    recipe: PaperRecipe
    answers: list[int]
    messages_a_second: float


def phase_recipes(full: PaperRecipe) -> dict[str, PaperRecipe]:
    """Take the phases off the whole recipe, last first."""
    recipe = full = msgspec.structs.replace(full, data="train")
    recipes = {}
    for name, phase in reversed(_PHASES.items()):
        recipes[name] = recipe
        recipe = msgspec.structs.replace(recipe, **phase.without)
    ours = msgspec.structs.replace(full, design=Design.SELF_GUIDED, attribution_weight=0.5)
    return dict(reversed(recipes.items())) | {"ours": ours}


def ablate(full: PaperRecipe, seeds: int, runs: Path, data_dir: Path, cache_dir: Path) -> str:
    """GameTox's test split is not public, so its validation split is the test set."""
    test = list(gametox(data_dir, "val"))
    truth = np.array([LABELS.index(min(example.labels)) for example in test])
    recipes = phase_recipes(full)
    results: dict[str, list[_Result]] = {name: [] for name in recipes}
    for seed in range(full.seed, full.seed + seeds):
        for name, phase_recipe in recipes.items():
            recipe = msgspec.structs.replace(phase_recipe, seed=seed)
            run = RunFolder(runs / f"{name}-seed-{seed}")
            results[name].append(_result_of(recipe, run, test, data_dir, cache_dir))
    answers = {name: np.array([each.answers for each in results[name]]).T for name in results}
    draw_confusion(truth, {name: answers[name] for name in ("E5", "ours")}, runs / PICTURE)
    table = [
        ["phase", "adds", "paper", "macro-F1", "95% interval", "by seed", "binary F1", "a second"]
    ]
    for name, phase in (_PHASES | {"ours": _OURS}).items():
        speed = float(np.median([each.messages_a_second for each in results[name]]))
        cells = _quality(truth, answers[name])
        table.append([name, phase.adds, phase.in_the_paper, *cells, f"{speed:,.0f}"])
    return markdown_table(table)


def _quality(truth: np.ndarray, answers: np.ndarray) -> list[str]:
    def over_seeds(truth: np.ndarray, answers: np.ndarray) -> float:
        return float(np.mean([macro_f1(truth, each) for each in answers.T]))

    low, high = interval(over_seeds, truth, answers)
    return [
        f"{over_seeds(truth, answers):.3f}",
        f"{low:.3f} to {high:.3f}",
        ", ".join(f"{macro_f1(truth, each):.2f}" for each in answers.T),
        f"{np.mean([binary_f1(truth > 0, each > 0) for each in answers.T]):.3f}",
    ]


def _result_of(
    recipe: PaperRecipe, run: RunFolder, test: list[Example], data_dir: Path, cache_dir: Path
) -> _Result:
    """A finished run leaves only its answers, since twenty checkpoints would fill a disk."""
    file = run.path.with_suffix(".json")
    if not file.exists():
        structlog.get_logger().info("Training", run=run.path.name)
        train(recipe, run, data_dir, cache_dir)
        network = load_network(run, recipe.design)
        rows = as_rows(test, recipe, cached_guides(recipe, cache_dir))
        answers = predict(network.model, network.tokenizer, rows)[:, :-1].argmax(axis=1).tolist()
        with replacing(file) as partial:
            result = _Result(recipe, answers, _speed(network, recipe, test))
            partial.write_bytes(msgspec.json.encode(result))
        shutil.rmtree(run.path)
    result = msgspec.json.decode(file.read_bytes(), type=_Result)
    if result.recipe != recipe:
        raise TrainingError(f"{file.parent} holds another recipe's ablation. Move it away.")
    return result


def _speed(network: StoredNetwork, recipe: PaperRecipe, test: Sequence[Example]) -> float:
    """In torch, on distinct messages, with every pass that the design needs at run time."""
    examples = list({each.text: each for each in test}.values())[:_TIMED_MESSAGES]
    guides = []
    if recipe.design is Design.GUIDED:
        guides = [Detoxify(name, allow_bfloat16=True).scores for name in recipe.guides]
    else:
        recipe = msgspec.structs.replace(recipe, design=Design.PLAIN)
    started = time.perf_counter()
    predict(network.model, network.tokenizer, as_rows(examples, recipe, guides))
    return len(examples) / (time.perf_counter() - started)
