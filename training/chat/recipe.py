"""Everything that decides what a training run makes."""

from typing import Annotated

import msgspec

from ..recipes import Count, NgramBits, Share
from .detoxify import ORIGINAL
from .fitting import Fitting


class Recipe(Fitting, frozen=True):
    """The defaults make the shipped model."""

    # A name on the model hub or a folder, and how many of its first layers to keep.
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: Count = 4
    vocabulary_size: Count = 48_000
    teacher: str = ORIGINAL

    # How often each row of a source is seen in an epoch. Below 1, a fresh sample is drawn.
    sources: dict[str, float] = msgspec.field(
        default_factory=lambda: {
            "gametox": 1,
            "written": 1,
            "conda": 0.4,
            "cad": 0.3,
            "convabuse": 0.5,
            "davidson": 0.25,
            "dynahate": 1.3,
            "edos": 0.2,
            "hatemoji": 0.6,
            "hatexplain": 0.3,
            "pairs": 2,
        }
    )
    # Rows an epoch for GameTox's rare classes.
    oversampling: dict[str, int] = msgspec.field(
        default_factory=lambda: {"hate": 450, "threat": 200, "extremism": 100}
    )
    most_repeats: Count = 15
    # The share of chat rows that are also shown inside harmless chat.
    padded_share: Share = 0.25
    # The share of model-written rows that are turned from "you" to a third person.
    retold_share: Share = 0.15
    # Of the rows that name a group of people, the share that names another instead.
    swapped_share: Share = 0.6
    misspelt_share: Share = 0.2

    # After `epochs` on the other sources, each fold learns the pairs and its part of GameTox.
    folds: Annotated[int, msgspec.Meta(ge=2)] = 4
    fold_epochs: Count = 2
    fold_learning_rate: float = 1.2e-4
    # How much of each earlier source a fold's epoch repeats. Sources whose labels are too subtle
    # for this network teach it to suspect any mention of a group, so they return little.
    replay: dict[str, float] = msgspec.field(
        default_factory=lambda: {
            "written": 0.3,
            "conda": 0.2,
            "cad": 0.25,
            "convabuse": 0.2,
            "davidson": 0.15,
            "dynahate": 0.1,
            "edos": 0.15,
            "hatemoji": 0.05,
            "hatexplain": 0.1,
        }
    )

    ngram_bits: NgramBits = 18
    ngram_penalty: float = 0.1
