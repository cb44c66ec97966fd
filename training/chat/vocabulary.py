"""Fits an encoder's vocabulary to game chat."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing

from chatwarden.text.vocabulary import COMMON

from ..encoders import Origins

_LAST_CYRILLIC = "\u04ff"
_MOST_TOKENS = 256
_EMOJI = (*range(0x2600, 0x27C0), *range(0x1F300, 0x1FB00))
_FEWEST_USES = 4
_FEWEST_PIECES = 3
_STEM = 4
_UNTYPED = "UNUSED"


def fit_vocabulary(
    tokenizer: Tokenizer, texts: Sequence[str], size: int
) -> tuple[Tokenizer, Origins]:
    """Shrink a Unigram vocabulary toward `size`, or grow a WordPiece one. Others stay."""
    tokenizer.no_padding()
    spec = json.loads(tokenizer.to_str())
    origins = [[old] for old in range(tokenizer.get_vocab_size())]
    if spec["model"]["type"] == "Unigram":
        origins = _shrink(spec, _choose(tokenizer, spec, texts, size))
    elif spec["model"]["type"] == "WordPiece":
        origins += _grow(tokenizer, spec, texts, size)
    return _servable(spec, _MOST_TOKENS), origins


def lower_cased(tokenizer: Tokenizer) -> Tokenizer:
    """Merge a Unigram vocabulary's pieces that differ in case alone. Others stay.

    The normaliser lowers all text, and a cased vocabulary knows German nouns only as capitals.
    """
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        return tokenizer
    pieces = spec["model"]["vocab"]
    special = {token["id"] for token in spec["added_tokens"]}
    taken = set()
    for old in sorted(set(range(len(pieces))) - special, key=lambda old: -pieces[old][1]):
        # The likeliest spelling gets the lower-case piece. The rest can no longer be typed.
        lower = pieces[old][0].lower()
        pieces[old][0] = f"{_UNTYPED}{old}" if lower in taken else lower
        taken.add(lower)
    return Tokenizer.from_str(json.dumps(spec))


def for_serving(tokenizer: Tokenizer, most_tokens: int = _MOST_TOKENS) -> Tokenizer:
    return _servable(json.loads(tokenizer.to_str()), most_tokens)


def _servable(spec: dict[str, Any], most_tokens: int) -> Tokenizer:
    # With its added tokens, a player could type a control token.
    tokenizer = Tokenizer.from_str(json.dumps(spec | {"added_tokens": [], "padding": None}))
    tokenizer.enable_truncation(most_tokens)
    return tokenizer


def without_closing_token(tokenizer: Tokenizer) -> Tokenizer:
    """The token that ends a text says nothing, and is a ninth of the work on short chat."""
    opening = tokenizer.encode("").ids[0]
    tokenizer.post_processor = TemplateProcessing("[CLS] $A", special_tokens=[("[CLS]", opening)])
    return tokenizer


def _grow(tokenizer: Tokenizer, spec: dict[str, Any], texts: Sequence[str], size: int) -> Origins:
    """Add emoji, which start as their names, and frequent words that take many pieces."""

    def pieces(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids)

    vocabulary = spec["model"]["vocab"]
    added = {
        emoji: pieces(unicodedata.name(emoji))
        for emoji in map(chr, _EMOJI)
        if unicodedata.category(emoji) == "So"
    }
    uses = Counter(
        part
        for text in texts
        for word in re.findall(r"[^\W\d_]+", tokenizer.normalizer.normalize_str(text))
        # A stem serves all the forms of an inflected word.
        for part in ({word} if word.isascii() else {word, word[:_STEM]})
    )
    for word, count in sorted(uses.items(), key=lambda entry: (-entry[1], entry[0])):
        if count >= _FEWEST_USES and len(ids := pieces(word)) >= _FEWEST_PIECES:
            added[word] = ids
    new = [token for token in added if token not in vocabulary][: max(0, size - len(vocabulary))]
    vocabulary |= {token: index for index, token in enumerate(new, len(vocabulary))}
    # One unknown character makes a whole word unknown, so no symbol may cling to a word.
    symbols = {"type": "Split", "pattern": {"Regex": r"[\p{S}\p{No}]"}, "behavior": "Isolated"}
    steps = [spec["pre_tokenizer"], symbols | {"invert": False}]
    spec["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    spec["model"]["max_input_chars_per_word"] = _MOST_TOKENS
    return [added[token] for token in new]


def _shrink(spec: dict[str, Any], kept: list[int]) -> Origins:
    new_ids = {old: new for new, old in enumerate(kept)}
    spec["model"]["vocab"] = [spec["model"]["vocab"][old] for old in kept]
    spec["model"]["unk_id"] = new_ids[spec["model"]["unk_id"]]
    for token in spec["post_processor"]["special_tokens"].values():
        token["ids"] = [new_ids[old] for old in token["ids"]]
    # Our own normaliser has already run.
    spec["normalizer"] = None
    return [[old] for old in kept]


def _choose(
    tokenizer: Tokenizer, spec: dict[str, Any], texts: Sequence[str], size: int
) -> list[int]:
    pieces = spec["model"]["vocab"]
    kept = {token["id"] for token in spec["added_tokens"] if token["id"] < len(pieces)}
    uses = Counter(old for encoding in tokenizer.encode_batch(texts) for old in encoding.ids)
    kept.update(old for old, count in uses.items() if count > 1)
    kept.update(old for encoding in tokenizer.encode_batch([*COMMON]) for old in encoding.ids)
    kept.update(old for old, (piece, _) in enumerate(pieces) if _is_letter_or_emoji(piece))
    for old in sorted(range(len(pieces)), key=lambda old: -pieces[old][1]):
        piece = pieces[old][0]
        if len(kept) >= size:
            break
        if piece == piece.lower() and max(piece.replace("▁", " ")) <= _LAST_CYRILLIC:
            kept.add(old)
    return sorted(kept)


def _is_letter_or_emoji(piece: str) -> bool:
    """One character, leaving out the thousands of Chinese and Korean ones that no text used."""
    if len(piece) != 1 or piece != piece.lower():
        return False
    return not unicodedata.name(piece, "CJK").startswith(("CJK", "HANGUL"))
