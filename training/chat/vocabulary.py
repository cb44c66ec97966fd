"""Shrinks an encoder's vocabulary, which is most of a multilingual model's size."""

import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

from chatwarden.text.vocabulary import COMMON

_LAST_CYRILLIC = "\u04ff"
_MOST_TOKENS = 256


def prune(tokenizer: Tokenizer, texts: Sequence[str], size: int) -> tuple[Tokenizer, list[int]]:
    """Return a tokenizer of about `size` pieces, and the old id of each new one.

    Only Unigram vocabularies shrink: they are the large ones, and any subset of one still works.
    """
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    spec = json.loads(tokenizer.to_str())
    kept = list(range(tokenizer.get_vocab_size()))
    if spec["model"]["type"] == "Unigram":
        kept = _choose(tokenizer, spec, texts, size)
        new_ids = {old: new for new, old in enumerate(kept)}
        spec["model"]["vocab"] = [spec["model"]["vocab"][old] for old in kept]
        spec["model"]["unk_id"] = new_ids[spec["model"]["unk_id"]]
        for token in spec["post_processor"]["special_tokens"].values():
            token["ids"] = [new_ids[old] for old in token["ids"]]
        # Our own normaliser has already run.
        spec["normalizer"] = None
    # Otherwise a player could type a control token.
    spec["added_tokens"] = []
    return Tokenizer.from_str(json.dumps(spec)), kept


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
