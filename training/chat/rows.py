"""A training row, as every chat recipe shows it to the network."""

from typing import Self

import msgspec

from chatwarden.scoring.blend import Floats

from .examples import Labels


class Row(msgspec.Struct, frozen=True):
    """A preprocessed example, with what the teacher made of it, if it was read."""

    text: str
    labels: Labels
    self_harm: bool | None
    source: str
    copies: int = 1
    # A line for each word. NaN marks a word that the teacher has not read.
    attributions: Floats | None = None
    features: Floats | None = None

    def reworded(self, words: list[str]) -> Self:
        """The attributions no longer apply."""
        return msgspec.structs.replace(self, text=" ".join(words), attributions=None)
