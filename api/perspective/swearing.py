"""Whether a text holds a swear word, disguised or not."""

import re
from pathlib import Path

from chatwarden.text import normalise

_LINES = Path(__file__).with_name("swear_words.txt").read_text("utf-8").splitlines()
_ENTRIES = [entry for line in _LINES if not line.startswith("#") for entry in line.split()]
_WORDS = frozenset(entry for entry in _ENTRIES if not entry.endswith("*"))
_STEMS = tuple(entry[:-1] for entry in _ENTRIES if entry.endswith("*"))


def swears(text: str) -> bool:
    words = re.findall(r"\w+", normalise(text).text)
    return any(word in _WORDS or word.startswith(_STEMS) for word in words)
