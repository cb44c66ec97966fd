"""Everything that decides what a training run makes."""

import msgspec

from ..recipes import Count, NgramBits, Share
from .detoxify import ORIGINAL


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults make the shipped model."""

    seed: int = 1

    # A name on the model hub or a folder, and how many of its first layers to keep.
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: Count = 5
    vocabulary_size: Count = 48_000
    teacher: str = ORIGINAL
    dropout: Share = 0.15

    # How often each row of a source is seen in an epoch. Below 1, a fresh sample is drawn.
    sources: dict[str, float] = msgspec.field(
        default_factory=lambda: {
            "gametox": 1.2,
            "written": 1.2,
            "conda": 0.3,
            "cad": 0.3,
            "convabuse": 0.5,
            "davidson": 0.2,
            "dynahate": 1,
            "edos": 0.15,
            "hatemoji": 0.3,
            "hatexplain": 0.3,
        }
    )
    # Rows an epoch for GameTox's rare classes.
    oversampling: dict[str, int] = msgspec.field(
        default_factory=lambda: {"hate": 550, "threat": 240, "extremism": 120}
    )
    most_repeats: Count = 15
    # The share of chat rows that are also shown inside harmless chat.
    padded_share: Share = 0.4
    # The share of model-written rows that are turned from "you" to a third person.
    retold_share: Share = 0.15

    focal_gamma: float = 2
    label_smoothing: Share = 0.02
    largest_class_weight: float = 2
    attribution_weight: float = 0.5

    epochs: Count = 2
    batch_size: Count = 64
    learning_rate: float = 1.5e-4
    head_rate_factor: float = 5
    weight_decay: float = 0.01
    warm_up: Share = 0.06

    ngram_bits: NgramBits = 18
    ngram_penalty: float = 0.1
