"""Rows as tensors, in batches of similar length."""

import random
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from chatwarden.labels import LABELS
from chatwarden.scoring.leave_one_out import CHANNELS, FEATURES, by_token

from .examples import Example
from .rows import Row

_BATCHES_SORTED_TOGETHER = 6


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


AnyRow = TypeVar("AnyRow", bound=_HasText)


class Targets(NamedTuple):
    possible: Tensor
    # -1 where unknown.
    self_harm: Tensor


class Batch(NamedTuple):
    token_ids: Tensor
    mask: Tensor
    attributions: Tensor
    features: Tensor
    taught: Tensor
    possible: Tensor
    self_harm: Tensor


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
    rows: Sequence[AnyRow], tokenizer: Tokenizer, size: int, seed: str
) -> list[list[tuple[AnyRow, Encoding]]]:
    encoded = list(zip(rows, tokenizer.encode_batch([row.text for row in rows]), strict=True))
    batches = []
    for start in range(0, len(encoded), size * _BATCHES_SORTED_TOGETHER):
        pool = encoded[start : start + size * _BATCHES_SORTED_TOGETHER]
        pool.sort(key=lambda pair: len(pair[1]))
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    random.Random(seed).shuffle(batches)
    return batches


def collate(pairs: Sequence[tuple[Row, Encoding]]) -> Batch:
    token_ids, mask = pad([encoding for _, encoding in pairs])
    attributions = np.full((*mask.shape, CHANNELS), np.nan, np.float32)
    features = np.zeros((len(pairs), 2 * FEATURES), np.float32)
    for place, (row, encoding) in enumerate(pairs):
        if row.attributions is not None:
            values = by_token(row.text, encoding.offsets, row.attributions)
            attributions[place, : len(values)] = values
        if row.features is not None:
            features[place] = row.features
    return Batch(
        token_ids,
        mask,
        torch.from_numpy(np.nan_to_num(attributions)),
        torch.from_numpy(features),
        torch.from_numpy(~np.isnan(attributions[..., 0])),
        *targets([row for row, _ in pairs]),
    )
