"""Pretrained encoders and their tokenizers, from the model hub or a folder."""

from typing import Any

import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    PreTrainedConfig,
    PreTrainedModel,
    logging,
)

# For each new token, the old tokens whose embeddings it starts as the mean of.
Origins = list[list[int]]


def _config(name: str) -> PreTrainedConfig:
    # Early BERTs do not name their architecture.
    return AutoConfig.for_model(
        **{"model_type": "bert"} | PreTrainedConfig.get_config_dict(name)[0]
    )


def pretrained_tokenizer(name: str) -> Tokenizer:
    loaded: Tokenizer = AutoTokenizer.from_pretrained(name, config=_config(name)).backend_tokenizer
    return loaded


def pretrained_encoder(name: str, layers: int, origins: Origins | None = None) -> PreTrainedModel:
    """Load an encoder's first layers, with new embeddings if its vocabulary has changed."""
    # It would list the dropped layers as if that were a fault.
    logging.set_verbosity_error()
    config = _config(name)
    config.num_hidden_layers = min(layers, config.num_hidden_layers)
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:layers]
    encoder = _without_pooler(AutoModel.from_pretrained(name, config=config, dtype=torch.float32))
    if origins is None:
        return encoder
    old = encoder.get_input_embeddings().weight.detach()
    embeddings = torch.stack([old[ids].mean(dim=0) for ids in origins])
    encoder.set_input_embeddings(
        nn.Embedding(len(origins), embeddings.shape[1], _weight=embeddings)
    )
    encoder.config.vocab_size = len(origins)
    return encoder


def blank_encoder(config: dict[str, Any]) -> PreTrainedModel:
    return _without_pooler(AutoModel.from_config(AutoConfig.for_model(**config)))


def _without_pooler(encoder: PreTrainedModel) -> PreTrainedModel:
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder
