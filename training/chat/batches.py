"""Rows as tensors, in batches of similar length."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from chatwarden.labels import LABELS, Label

from .corpus import Row
from .detoxify import CHANNELS
from .examples import Example

_BATCHES_SORTED_TOGETHER = 12


class Targets(NamedTuple):
    possible: Tensor
    # -1 where unknown.
    self_harm: Tensor


class Batch(NamedTuple):
    token_ids: Tensor
    mask: Tensor
    possible: Tensor
    self_harm: Tensor
    attributions: Tensor
    taught: Tensor


def targets(rows: Sequence[Row | Example]) -> Targets:
    return Targets(
        torch.tensor([[label in row.labels for label in LABELS] for row in rows]),
        torch.tensor([-1.0 if row.self_harm is None else float(row.self_harm) for row in rows]),
    )


def pad(encodings: Sequence[Encoding]) -> tuple[Tensor, Tensor]:
    ids = [torch.tensor(encoding.ids) for encoding in encodings]
    padded = torch.nn.utils.rnn.pad_sequence(ids, batch_first=True, padding_value=-1)
    return padded.clamp(min=0), padded >= 0


def plan_batches(
    rows: list[Row], tokenizer: Tokenizer, size: int, seed: str
) -> list[list[tuple[Row, Encoding]]]:
    encoded = list(zip(rows, tokenizer.encode_batch([row.text for row in rows]), strict=True))
    batches = []
    for start in range(0, len(encoded), size * _BATCHES_SORTED_TOGETHER):
        pool = encoded[start : start + size * _BATCHES_SORTED_TOGETHER]
        pool.sort(key=lambda pair: len(pair[1]))
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    random.Random(seed).shuffle(batches)
    return batches


def collate(pairs: list[tuple[Row, Encoding]]) -> Batch:
    token_ids, mask = pad([encoding for _, encoding in pairs])
    attributions = np.zeros((*mask.shape, CHANNELS), np.float32)
    taught = np.zeros(mask.shape, bool)
    for place, (row, encoding) in enumerate(pairs):
        # Where the teacher missed the abuse, its zeros would teach the head to miss it too.
        if row.attributions is None or not (
            Label.NON_TOXIC in row.labels or row.attributions.any()
        ):
            continue
        for token, (_, end) in enumerate(encoding.offsets):
            if end:
                attributions[place, token] = row.attributions[row.text.count(" ", 0, end)]
                taught[place, token] = True
    return Batch(
        token_ids,
        mask,
        *targets([row for row, _ in pairs]),
        torch.from_numpy(attributions),
        torch.from_numpy(taught),
    )
