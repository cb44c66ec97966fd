"""The paper's settings."""

from typing import Literal

import msgspec

from ..chat.fitting import Fitting
from ..chat.sources import GAMETOX
from ..chat.taga import Design
from ..recipes import Count, Share

PAPER = "paper"


class PaperRecipe(Fitting, frozen=True):
    preset: Literal["paper"] = "paper"

    encoder: str = "microsoft/deberta-v3-base"
    # How many of its first layers to keep.
    layers: Count = 12
    most_tokens: Count = 128
    design: Design = Design.GUIDED
    # Names in the detoxify package or on the model hub. The first gives the attributions.
    guides: tuple[str, str] = ("unbiased", "original")
    preprocessing: bool = True

    # The paper's last model also learns the validation split, which leaves no GameTox to measure.
    data: Literal["most_of_train", "train", "train_and_validation"] = "train"
    sources: dict[str, float] = msgspec.field(default_factory=lambda: {GAMETOX: 1})
    oversampling: dict[str, int] = msgspec.field(
        default_factory=lambda: {
            "other_offensive": 2500,
            "hate": 1500,
            "threat": 600,
            "extremism": 300,
        }
    )
    most_repeats: Count = 15

    label_smoothing: Share = 0.05
    largest_class_weight: float = 5
    attribution_weight: float = 0.02
    epochs: Count = 5
    batch_size: Count = 32
    learning_rate: float = 1.5e-5
    embedding_rate_factor: float = 1
