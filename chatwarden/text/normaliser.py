"""The one normaliser, for training and serving alike."""

import re
from collections.abc import Callable, Iterable

import msgspec

from . import characters, markup, spacing
from .edits import Edit, Rewrite
from .spelling import read_word

Step = Callable[[str], Iterable[Edit]]

_UNHIDING: tuple[Step, ...] = (
    markup.decode_escapes,
    characters.unreverse,
    markup.drop_codes,
    characters.drop_invisible,
    characters.unstyle,
    markup.unmask_links,
    markup.drop_markdown,
)
# Most chat holds nothing that those steps look for.
_MAY_HIDE = re.compile(r"[^ -$'-;=-Z\\a-zÀ-ſЀ-џ]|__")
_LONE_LETTERS = re.compile(r"(?<!\w)[\w@$!]\W{1,7}[\w@$!]\W{1,7}[\w@$!](?!\w)")
_WRITTEN_WORD = re.compile(r"\S+")
_EDGE_PUNCTUATION = ".,;:!?\"'()"


class Normalised(msgspec.Struct, frozen=True):
    """`text` is lower case, with one space between words."""

    text: str
    _rewritten: str
    _rewrites: tuple[Rewrite, ...]

    def word_offsets(self) -> list[tuple[int, int]]:
        """Return where each word of `text` stands in the text as sent, in code points."""
        offsets = []
        for match in _WRITTEN_WORD.finditer(self._rewritten):
            written, (start, end) = match[0], match.span()
            if bare := written.strip(_EDGE_PUNCTUATION):
                start += written.index(bare)
                end = start + len(bare)
            for rewrite in reversed(self._rewrites):
                start, end = rewrite.locate(start, end)
            offsets += [(start, end)] * len(read_word(written).split())
        return offsets


def normalise(text: str) -> Normalised:
    """Undo disguises, and leave innocent text as it is but for letter case."""
    rewrites: tuple[Rewrite, ...] = ()
    if _MAY_HIDE.search(text):
        for step in _UNHIDING:
            text, rewrites = _apply(step, text, rewrites)
    if _LONE_LETTERS.search(text):
        text, rewrites = _apply(spacing.join_letters, text, rewrites)
    if spacing.may_be_broken_up(text):
        text, rewrites = _apply(spacing.join_fragments, text, rewrites)
    return Normalised(" ".join(filter(None, map(read_word, text.split()))), text, rewrites)


def _apply(step: Step, text: str, rewrites: tuple[Rewrite, ...]) -> tuple[str, tuple[Rewrite, ...]]:
    if edits := list(step(text)):
        rewrite = Rewrite(text, edits)
        return rewrite.text, (*rewrites, rewrite)
    return text, rewrites
