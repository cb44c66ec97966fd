"""The paper's figures for one task's model."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.metrics import average_precision_score, matthews_corrcoef, roc_auc_score

from chatwarden.german.heads import HEADS
from chatwarden.scoring.blend import Floats

from ..metrics import Figure, Report, binary_f1, bootstrapped, macro_f1, share
from ..run_folder import RunFolder
from .paper import best_model
from .posts import of_split
from .recipes import TaskRecipe
from .sources import germeval_2018
from .tasks import TASKS, read_task, truth

Classes = NDArray[np.intp]


def evaluate(run: RunFolder, data_dir: Path) -> Report:
    recipe = msgspec.convert(run.plan().recipe, TaskRecipe)
    model, head = best_model(recipe, run), TASKS[recipe.preset]
    name, classes = recipe.preset.upper(), HEADS[head]
    posts = read_task(recipe.preset, data_dir)["test"]
    logits = model.logits([post.text for post in posts])
    report = {f"{name}, {recipe.loss} loss": list(_figures(truth(posts, head), logits, classes))}
    if len(classes) == 2:
        tweets = of_split(germeval_2018(data_dir), "test")
        offensive = np.array([tweet.group != "OTHER" for tweet in tweets], np.intp)
        logits = model.logits([tweet.text for tweet in tweets])
        title = f"{name} zero-shot on GermEval 2018, with `yes` for an offence"
        report[title] = list(_figures(offensive, logits, classes))
    return report


def _figures(expected: Classes, logits: Floats, classes: tuple[str, ...]) -> Iterator[Figure]:
    answers = logits.argmax(axis=1)
    yield bootstrapped("macro-F1", macro_f1, expected, answers)
    yield share("accuracy", expected == answers)
    yield bootstrapped(
        "macro precision", lambda a, b: _macro_recall(b, a, len(classes)), expected, answers
    )
    yield bootstrapped(
        "macro recall", partial(_macro_recall, classes=len(classes)), expected, answers
    )
    yield bootstrapped("MCC", matthews_corrcoef, expected, answers)
    if len(classes) == 2:
        scores = softmax(logits, axis=1)[:, 1]
        yield bootstrapped("ROC-AUC", roc_auc_score, expected, scores)
        yield bootstrapped("average precision", average_precision_score, expected, scores)
    for index, label in enumerate(classes):
        is_it, is_named = expected == index, answers == index
        yield bootstrapped(f"F1 of `{label}`", binary_f1, is_it, is_named)
        for measure, hits in ("precision", is_it[is_named]), ("recall", is_named[is_it]):
            if hits.size:
                yield share(f"{measure} of `{label}`", hits)


def _macro_recall(expected: Classes, answers: Classes, classes: int) -> float:
    """With the two swapped, it is macro precision. A class that never occurs counts as 0."""
    right = np.bincount(expected[expected == answers], minlength=classes)
    return float(np.mean(right / np.bincount(expected, minlength=classes).clip(min=1)))
