"""A labelled name, and the split that it belongs to."""

import hashlib
import unicodedata
from typing import Literal

import msgspec

Split = Literal["train", "validation", "test"]


class NameRow(msgspec.Struct, frozen=True, array_like=True):
    text: str
    toxic: bool
    source: str
    split: Split = "train"


def identity(name: str) -> str:
    """Letter case, spacing and the encoding of accents do not make another name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def split_of(key: str, held_out_share: float) -> Split:
    """A key keeps its split whatever else is in the data."""
    place = int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) / 2**32
    if place >= held_out_share:
        return "train"
    return "test" if place < held_out_share / 2 else "validation"
