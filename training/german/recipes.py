"""The settings of the German models."""

from typing import Literal

import msgspec

from ..chat.fitting import Optimising
from ..recipes import Count, NgramBits, Share
from .tasks import Task


class LargeModel(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seed: int = 1
    encoder: str = "LSX-UniWue/ModernGBERT_134M"
    # How many of its first layers to keep.
    layers: Count = 22
    # Frozen layers read each text once, not in each epoch: on a CPU that is most of the time.
    frozen_layers: int = 0
    most_tokens: Count = 8192

    epochs: Count = 10
    batch_size: Count = 16
    learning_rate: float = 3e-5
    weight_decay: float = 0.01
    warm_up_steps: int = 100


class TaskRecipe(LargeModel, frozen=True):
    """The paper's model for one task."""

    preset: Task = "c2a"
    # Each epoch draws this share of the rows that hold nothing harmful.
    plain_share: Share = 1
    loss: Literal["weighted", "focal"] = "weighted"
    focal_gamma: float = 2
    # Epochs without a better validation macro-F1.
    patience: Count = 5


class Student(Optimising, frozen=True):
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    layers: Count = 6
    vocabulary_size: Count = 28_000
    ngram_bits: NgramBits = 17
    ngram_penalty: float = 0.15

    dropout: Share = 0.1
    epochs: Count = 4
    batch_size: Count = 64
    learning_rate: float = 1.6e-4
    embedding_rate_factor: float = 2


class GermanRecipe(LargeModel, frozen=True):
    """The shipped model. The inherited settings are those of the joint model, its teacher."""

    preset: Literal["german"] = "german"
    # For each source, the share of its plain rows that an epoch draws.
    sources: dict[str, float] = msgspec.field(
        default_factory=lambda: {
            "germeval2025": 0.5,
            "germeval2018": 0.4,
            "germeval2021": 0.25,
            "gahd": 1,
            "written": 0.7,
            "english": 0.3,
        }
    )
    encoder: str = "deepset/gbert-base"
    layers: Count = 12
    frozen_layers: int = 6
    most_tokens: Count = 128
    epochs: Count = 3
    batch_size: Count = 32
    learning_rate: float = 1e-4
    largest_class_weight: float = 2
    student: Student = Student()
