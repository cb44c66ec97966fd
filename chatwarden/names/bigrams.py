"""A name as the ids of its character bigrams."""

from collections import Counter
from collections.abc import Iterable, Iterator
from operator import add

import msgspec

from .preprocessing import preprocess
from .spelling import Spelling

_PADDING, _UNKNOWN = 0, 1
_RESERVED = ("<padding>", "<unknown>")
_LENGTH_STEP = 4


class BigramSettings(msgspec.Struct, frozen=True):
    stages: tuple[str, ...]
    # The thesis pads or cuts to 15. Without a length, the whole name is read.
    length: int | None
    vocabulary: tuple[str, ...] = ()


class BigramEncoder:
    def __init__(self, settings: BigramSettings) -> None:
        self.settings = settings
        self._ids = {bigram: index for index, bigram in enumerate(settings.vocabulary)}

    def fitted(self, spellings: Iterable[Spelling], size: int) -> "BigramEncoder":
        """Return an encoder that knows the commonest bigrams of these names."""
        counts = Counter(bigram for spelling in spellings for bigram in self._bigrams(spelling))
        common = [bigram for bigram, _ in counts.most_common(size - len(_RESERVED))]
        return BigramEncoder(
            msgspec.structs.replace(self.settings, vocabulary=(*_RESERVED, *common))
        )

    def encode(self, spelling: Spelling) -> list[int]:
        """Padding goes first, and depends on this name alone."""
        ids = [self._ids.get(bigram, _UNKNOWN) for bigram in self._bigrams(spelling)]
        length = self.settings.length or -(-len(ids) // _LENGTH_STEP) * _LENGTH_STEP
        return [_PADDING] * (length - len(ids)) + ids[:length]

    def _bigrams(self, spelling: Spelling) -> Iterator[str]:
        text = f" {preprocess(spelling.plain, self.settings.stages)} "
        return map(add, text, text[1:])
