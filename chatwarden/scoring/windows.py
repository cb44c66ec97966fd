"""Long text is read in pieces, so that padding cannot drown out abuse."""

import re

WINDOW = 160
_OVERLAP = 48
# A longer sentence fills most of some window anyway.
_LONGEST_SENTENCE = 80
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?= )|$)")
_SENTENCE_END = re.compile(r"[.!?] ")


def split_into_windows(text: str, window: int = WINDOW) -> list[tuple[int, str]]:
    """Return each window's offset and text. Any short phrase lies whole in one of them."""
    windows = []
    start = 0
    while len(text) - start > window:
        end = _cut(text, start + window - _OVERLAP // 2, start + window)
        windows.append((start, text[start:end].rstrip()))
        start = _cut(text, end - _OVERLAP - _OVERLAP // 2, end - _OVERLAP)
    windows.append((start, text[start:]))
    return windows


def split_into_pieces(text: str, window: int = WINDOW) -> list[tuple[int, str]]:
    """Return the windows, and the sentences that can stand alone, each with its offset."""
    sentences = ((match.start(), match[0]) for match in _SENTENCE.finditer(text))
    return split_into_windows(text, window) + [
        (start, sentence)
        for start, sentence in sentences
        if len(sentence) <= _LONGEST_SENTENCE and " " in sentence
    ]


def _cut(text: str, earliest: int, latest: int) -> int:
    """Cut between sentences if possible, else between words, else anywhere."""
    if sentence_end := _SENTENCE_END.search(text, earliest, latest):
        return sentence_end.end()
    return text.rfind(" ", earliest, latest) + 1 or latest
