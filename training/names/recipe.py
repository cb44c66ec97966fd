"""Everything that decides what a name training run makes."""

from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from chatwarden.names.preprocessing import STAGES

from ..recipes import Count, NgramBits, Share


class NameRecipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults make the shipped model."""

    seed: int = 1

    # Stop words stay: they tell a phrase from a word.
    stages: tuple[str, ...] = tuple(stage for stage in STAGES if stage != "drop_stop_words")
    vocabulary_size: Annotated[int, msgspec.Meta(ge=3)] = 3000
    # Pad or cut to this many bigrams. Without it, the whole name is read.
    length: Count | None = None

    cell: Literal["rnn", "lstm"] = "lstm"
    bidirectional: bool = True
    layers: Count = 1
    embedding: Count = 64
    hidden: Count = 128
    dense: tuple[Count, ...] = (64,)
    dropout: Share = 0.15
    # The strongest state lets one bad part of a long name count, wherever it stands.
    pooling: Literal["last", "strongest"] = "strongest"

    # How often each row of a source enters the pool. A lexicon is either in or out.
    sources: dict[str, float] = msgspec.field(
        default_factory=lambda: {
            "written": 4,
            "generated": 1,
            "dictionary": 0.3,
            "names-tribalwars": 1,
            "names-frc-teams": 1,
            "plates-ca": 1,
            "plates-ny": 0.15,
            "plates-az": 0.5,
            "lex-surge": 1,
            "lex-dsojevic": 1,
            "lex-ldnoobw": 1,
            "lex-rustrict": 1,
            "lex-pejorative-compounds": 1,
        }
    )
    own_rate: float = 4
    generated_names: Count = 100_000
    held_out_share: Share = 0.16
    # The thesis's k: each epoch draws this many harmless names afresh for each toxic one.
    harmless_per_toxic: Annotated[float, msgspec.Meta(gt=0)] = 2.5

    optimiser: Literal["adamw", "sgd"] = "adamw"
    learning_rate: float = 4e-3
    epochs: Count = 10
    batch_size: Count = 256
    ngram_bits: NgramBits = 18

    def __post_init__(self) -> None:
        if unknown := set(self.stages) - STAGES.keys():
            raise ValueError(f"stages holds {min(unknown)}, which is none of {', '.join(STAGES)}")


_THESIS = NameRecipe(
    stages=tuple(STAGES),
    length=15,
    bidirectional=False,
    embedding=300,
    hidden=64,
    dense=(64, 32),
    dropout=0,
    pooling="last",
    held_out_share=0.3,
    epochs=2,
)
PRESETS = {
    "rnn": replace(_THESIS, cell="rnn", embedding=50, hidden=32, dense=(32, 8), dropout=0.1),
    "lstm": _THESIS,
    "bilstm": replace(_THESIS, bidirectional=True, embedding=200, dense=(64,)),
    **{f"lstm-l{layers}": replace(_THESIS, layers=layers) for layers in (2, 3, 4)},
}
