"""The settings of an adaptation."""

from typing import Literal

from ..chat.fitting import Fitting
from ..recipes import Count

ADAPTATION = "adaptation"


class AdaptationRecipe(Fitting, frozen=True):
    preset: Literal["adaptation"] = "adaptation"
    # The version of the model that is adapted.
    base: str = ""

    epochs: Count = 3
    batch_size: Count = 48
    learning_rate: float = 5e-5
    head_rate_factor: float = 2
    # New slang is learned mostly in its words' embeddings.
    embedding_rate_factor: float = 10

    # A small file is repeated up to this many rows an epoch, and this many model-written rows
    # stand beside it, so that the model keeps what it knew.
    rows_an_epoch: Count = 4000
    most_repeats: Count = 6
    ngram_penalty: float = 0.3
