"""The one normaliser, for training and serving alike."""

import re

import msgspec

from . import characters, markup, spacing
from .edits import Rewritten, Step
from .spelling import read_word

_UNHIDING: tuple[Step, ...] = (
    markup.decode_escapes,
    characters.unreverse,
    markup.unmask_links,
    markup.drop_codes,
    characters.drop_invisible,
    characters.unstyle,
    markup.drop_markdown,
    characters.thin_piles,
)
# Most chat holds nothing that those steps look for.
_MAY_HIDE = re.compile(r"[^ -$'-;=-Z\\a-zÀ-ſЀ-џ]|__")
_LONE_LETTERS = re.compile(r"(?<!\w)[\w@$!]\W{1,7}[\w@$!]\W{1,7}[\w@$!](?!\w)")
_WRITTEN_WORD = re.compile(r"\S+")
_EDGE_PUNCTUATION = ".,;:!?\"'()"


class Normalised(msgspec.Struct, frozen=True):
    """`text` is lower case, with one space between words."""

    text: str
    _rewritten: Rewritten

    def word_offsets(self) -> list[tuple[int, int]]:
        """Return where each word of `text` stands in the text as sent, in code points."""
        offsets = []
        for match in _WRITTEN_WORD.finditer(self._rewritten.text):
            written, (start, end) = match[0], match.span()
            if bare := written.strip(_EDGE_PUNCTUATION):
                start += written.index(bare)
                end = start + len(bare)
            offsets += [self._rewritten.locate(start, end)] * len(read_word(written).split())
        return offsets


def unhide(text: str) -> Rewritten:
    """Return the text as a reader sees it, in plain letters."""
    visible = Rewritten(text)
    if _MAY_HIDE.search(text):
        for step in _UNHIDING:
            visible = visible.after(step)
    return visible


def normalise(text: str) -> Normalised:
    """Undo disguises, and leave innocent text as it is but for letter case."""
    mended = unhide(text)
    if _LONE_LETTERS.search(mended.text):
        mended = mended.after(spacing.join_letters)
    if spacing.may_be_broken_up(mended.text):
        mended = mended.after(spacing.join_fragments)
    return Normalised(" ".join(filter(None, map(read_word, mended.text.split()))), mended)
