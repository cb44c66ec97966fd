"""The files of an exported name model."""

import msgspec

from ..scoring.model_folder import Manifest
from .bigrams import BigramSettings

LEXICON = "lexicon.json"


class NameManifest(Manifest, frozen=True):
    bigrams: BigramSettings
    # One for each of the scorer's `FEATURES`, then the bias.
    weights: tuple[float, ...]


class GradedTerms(msgspec.Struct, frozen=True):
    """Grade 1 is doubtful, 2 offensive, and 3 beyond doubt."""

    grades: dict[str, int]
    innocent: tuple[str, ...]

    def by_letters(self) -> dict[str, str]:
        return {term.replace(" ", ""): term for term in self.grades}
