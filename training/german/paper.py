"""Trains one task's model as the paper does, and keeps its best epoch."""

from pathlib import Path

import structlog
import torch
from torch import Tensor

from chatwarden.german.heads import COLUMNS, HEADS

from ..hardware import best_device
from ..losses import balanced_weights, focal_loss
from ..metrics import macro_f1
from ..run_folder import RunFolder
from .fitting import draw, fit
from .mean_pooled import MeanPooled
from .posts import possible
from .recipes import TaskRecipe
from .tasks import GERMEVAL_2025, TASKS, read_task, truth

_BEST = "best"


def train(recipe: TaskRecipe, run: RunFolder, data_dir: Path) -> float:
    """Return the best macro-F1 on the validation split."""
    head, splits = TASKS[recipe.preset], read_task(recipe.preset, data_dir)
    run.claim("german", recipe, {GERMEVAL_2025: len(splits["train"])}, splits["train"])
    model = MeanPooled(recipe, len(HEADS[head]))
    drawn = [
        draw(splits["train"], recipe.plain_share, epoch, recipe.seed)
        for epoch in range(recipe.epochs)
    ]
    counts = torch.from_numpy(possible(drawn[0])[:, COLUMNS[head]].sum(0))
    weights = balanced_weights(counts).to(best_device())
    gamma = recipe.focal_gamma if recipe.loss == "focal" else 0

    def loss(logits: Tensor, allowed: Tensor) -> Tensor:
        return focal_loss(logits, allowed[:, COLUMNS[head]], weights, gamma=gamma, smoothing=0)

    kept = run.part(_BEST)
    best = kept.load() or {"figure": -1.0}
    best.pop("model", None)

    def is_enough(epoch: int) -> bool:
        answers = model.logits([post.text for post in splits["validation"]]).argmax(1)
        figure = macro_f1(truth(splits["validation"], head), answers)
        structlog.get_logger().info("Validated", epoch=epoch + 1, macro_f1=round(figure, 3))
        if figure > best["figure"]:
            best.update(figure=figure, epoch=epoch)
            kept.save(best | {"model": model.state_dict()})
        return bool(epoch - best["epoch"] >= recipe.patience)

    fit(model, drawn, loss, recipe, run, is_enough)
    return float(best["figure"])


def best_model(recipe: TaskRecipe, run: RunFolder) -> MeanPooled:
    if not (best := run.part(_BEST).load()) or (run.load() or {}).get("epoch") != recipe.epochs:
        raise run.unfinished()
    model = MeanPooled(recipe, len(HEADS[TASKS[recipe.preset]]))
    model.load_state_dict(best["model"])
    return model
