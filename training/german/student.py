"""The small network that ships: TAGA's design, fitted to the joint model's answers."""

import math
import random
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from msgspec.structs import replace
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from chatwarden.german.heads import COLUMNS, OUTPUTS
from chatwarden.german.scorer import WINDOW
from chatwarden.scoring.blend import Floats

from ..chat.augmentation import misspelt, padded, repunctuated
from ..chat.batches import Batch, collate, plan_batches
from ..chat.fitting import attribution_loss, optimiser_for
from ..chat.rows import Row
from ..chat.taga import Taga
from ..chat.vocabulary import fit_vocabulary, lower_cased, without_closing_token
from ..data.written import WRITTEN
from ..encoders import pretrained_encoder, pretrained_tokenizer
from ..hardware import best_device
from ..loop import optimise
from ..run_folder import RunFolder
from .corpus import LONGEST_FILLER, draw_epoch
from .posts import Post
from .recipes import GermanRecipe, Student

_PLAIN_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


class _Lesson(Row, frozen=True, kw_only=True):
    target: Floats


def start(posts: Sequence[Post], recipe: Student) -> tuple[Taga, Tokenizer]:
    torch.manual_seed(recipe.seed)
    folded = lower_cased(pretrained_tokenizer(recipe.encoder))
    tokenizer, origins = fit_vocabulary(
        folded, [post.text for post in posts], recipe.vocabulary_size
    )
    encoder = pretrained_encoder(recipe.encoder, recipe.layers, origins)
    return Taga(encoder, recipe.dropout, outputs=OUTPUTS), without_closing_token(tokenizer)


def fit(
    model: Taga,
    tokenizer: Tokenizer,
    posts: Sequence[Post],
    attributions: dict[str, Floats],
    recipe: GermanRecipe,
    run: RunFolder,
) -> None:
    settings, device = recipe.student, best_device()
    drawn = [list(_lessons(posts, attributions, recipe, epoch)) for epoch in range(settings.epochs)]

    def loss_of(pairs: list[tuple[_Lesson, Encoding]]) -> Tensor:
        batch = Batch(*(tensor.to(device) for tensor in collate(pairs)))
        targets = torch.from_numpy(np.array([lesson.target for lesson, _ in pairs])).to(device)
        logits, by_token = (each.float() for each in model(batch.token_ids, batch.mask))
        guesses = torch.cat([logits[:, columns].log_softmax(1) for columns in COLUMNS.values()], 1)
        loss: Tensor = -(targets * guesses).sum(1).mean()
        return loss + settings.attribution_weight * attribution_loss(by_token, batch)

    optimise(
        model.to(device),
        optimiser_for(model, settings),
        [
            partial(plan_batches, lessons, tokenizer, settings.batch_size, str(epoch))
            for epoch, lessons in enumerate(drawn)
        ],
        loss_of,
        run,
        total_steps=sum(math.ceil(len(epoch) / settings.batch_size) for epoch in drawn),
        warm_up=settings.warm_up,
    )


def _lessons(
    posts: Sequence[Post], attributions: dict[str, Floats], recipe: GermanRecipe, epoch: int
) -> Iterator[_Lesson]:
    """Spelling, length and a text's place in other chat must not decide its label."""

    def as_lesson(post: Post) -> _Lesson:
        assert post.target is not None
        weights = attributions.get(post.text)
        return _Lesson(
            post.text, frozenset(), None, post.source, attributions=weights, target=post.target
        )

    chance = random.Random(f"{recipe.student.seed}/{epoch}")
    fillers = [
        as_lesson(post)
        for post in posts
        if post.is_plain
        and post.group in {"ordinary", "game_violence", ""}
        and len(post.text) <= LONGEST_FILLER
    ]
    for post in draw_epoch(posts, recipe, epoch):
        lesson = repunctuated(as_lesson(post), chance)
        if chance.random() < 0.08:
            lesson = replace(lesson, text=lesson.text.translate(_PLAIN_LETTERS))
        if chance.random() < 0.12:
            lesson = misspelt(lesson, chance)
        if fillers and chance.random() < (0.15 if post.source == WRITTEN else 0.04):
            lesson = padded(lesson, fillers, chance, WINDOW)
        yield lesson
