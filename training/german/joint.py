"""One large model for every task at once. It teaches the shipped one."""

from collections.abc import Sequence

import torch
from torch import Tensor

from chatwarden.german.heads import COLUMNS, OUTPUTS

from ..hardware import best_device
from ..losses import class_weights, focal_loss
from ..run_folder import RunFolder
from .corpus import draw_epoch
from .fitting import fit
from .mean_pooled import MeanPooled
from .posts import Post, possible
from .recipes import GermanRecipe
from .sources import ENGLISH


def train_joint(posts: Sequence[Post], recipe: GermanRecipe, run: RunFolder) -> MeanPooled:
    """A row teaches only the heads that its source has labels for."""
    german = [post for post in posts if post.source != ENGLISH]
    drawn = [draw_epoch(german, recipe, epoch) for epoch in range(recipe.epochs)]
    allowed = torch.from_numpy(possible(drawn[0])).to(best_device())
    weights = {
        head: class_weights(_shares(allowed[:, columns]), recipe.largest_class_weight)
        for head, columns in COLUMNS.items()
    }

    def loss(logits: Tensor, allowed: Tensor) -> Tensor:
        parts = [
            focal_loss(logits[:, at], allowed[:, at], weights[head], gamma=0, smoothing=0)
            for head, at in COLUMNS.items()
        ]
        return torch.stack(parts).sum()

    model = MeanPooled(recipe, OUTPUTS)
    fit(model, drawn, loss, recipe, run)
    return model


def _shares(allowed: Tensor) -> Tensor:
    """How often each class occurs. A row with several possible classes counts a part for each."""
    known = allowed[~allowed.all(1)]
    return (known / known.sum(1, keepdim=True)).sum(0)
