"""Fits a mean-pooled encoder: the paper's optimiser, with any loss."""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial

import torch
from tokenizers import Encoding
from torch import Tensor

from ..chat.batches import plan_batches
from ..loop import optimise
from ..run_folder import RunFolder
from .mean_pooled import MeanPooled
from .posts import Post, possible
from .recipes import LargeModel


def draw(posts: Sequence[Post], plain_share: float, epoch: int, seed: int) -> list[Post]:
    """The plain rows take turns, so that a few epochs show them all."""
    plain = [post for post in posts if post.is_plain]
    random.Random(seed).shuffle(plain)
    count = math.ceil(plain_share * len(plain))
    drawn = [post for post in posts if not post.is_plain]
    drawn += [plain[place % len(plain)] for place in range(epoch * count, (epoch + 1) * count)]
    random.Random(f"{seed}/{epoch}").shuffle(drawn)
    return drawn


def fit(
    model: MeanPooled,
    drawn: Sequence[list[Post]],
    loss: Callable[[Tensor, Tensor], Tensor],
    recipe: LargeModel,
    run: RunFolder,
    is_enough: Callable[[int], bool] = lambda epoch: False,
) -> None:
    """`drawn` is what each epoch shows. `loss` takes logits and the possible classes."""

    def loss_of(batch: list[tuple[Post, Encoding]]) -> Tensor:
        logits = model([encoding for _, encoding in batch])
        return loss(
            logits, torch.from_numpy(possible([post for post, _ in batch])).to(logits.device)
        )

    learned = [value for value in model.parameters() if value.requires_grad]
    steps = sum(math.ceil(len(epoch) / recipe.batch_size) for epoch in drawn)
    optimise(
        model,
        torch.optim.AdamW(
            learned, recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True
        ),
        [
            partial(plan_batches, posts, model.tokenizer, recipe.batch_size, str(epoch))
            for epoch, posts in enumerate(drawn)
        ],
        loss_of,
        run,
        total_steps=steps,
        warm_up=recipe.warm_up_steps / steps,
        decay="linear",
        is_enough=is_enough,
    )
