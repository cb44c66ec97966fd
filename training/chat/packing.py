"""A BERT encoder's forward pass with no arithmetic spent on padding.

Only attention needs the tokens laid out by message. Every other step takes them in one long
row, so messages of different lengths can share a run at little cost.
"""

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import PreTrainedModel

_ALL_LAYERS = slice(None)


def token_states(
    encoder: PreTrainedModel,
    token_ids: Tensor,
    mask: Tensor,
    layers: slice = _ALL_LAYERS,
    below: Tensor | None = None,
) -> Tensor:
    """What the encoder gives for each token. The states at padding mean nothing.

    Of a BERT, some `layers` can be run alone, on the unpadded states from the layer `below`.
    """
    if encoder.config.model_type != "bert":
        states: Tensor = encoder(input_ids=token_ids, attention_mask=mask.long()).last_hidden_state
        return states
    messages, length = mask.shape
    heads = encoder.config.num_attention_heads
    width = encoder.config.hidden_size
    head = torch.arange(heads, device=mask.device)
    message, position = mask.nonzero().unbind(1)
    # Padding borrows the state of the token before it.
    token = (mask.flatten().cumsum(0) - 1).view(messages, length)
    # One lookup both lays the tokens out and parts the heads, which saves a transposition.
    spread = (token[:, None, :] * heads + head[:, None]).flatten()
    packed = ((message[:, None] * heads + head) * length + position[:, None]).flatten()
    attended = mask[:, None, None, :].expand(messages, 1, length, length)

    def by_head(states: Tensor) -> Tensor:
        rows = states.view(-1, width // heads).index_select(0, spread)
        return rows.view(messages, heads, length, width // heads)

    states = _embed(encoder, token_ids[message, position], position) if below is None else below
    for layer in encoder.encoder.layer[layers]:
        parts = layer.attention.self
        query, key, value = (
            by_head(part(states)) for part in (parts.query, parts.key, parts.value)
        )
        context = _attend(query, key, value, attended)
        context = context.reshape(-1, width // heads).index_select(0, packed).view(-1, width)
        states = layer.attention.output(context, states)
        states = layer.output(layer.intermediate(states), states)
    return states.index_select(0, token.flatten()).view(messages, length, width)


def _embed(encoder: PreTrainedModel, token_ids: Tensor, positions: Tensor) -> Tensor:
    tables = encoder.embeddings
    summed = tables.word_embeddings(token_ids) + tables.position_embeddings(positions)
    states: Tensor = tables.dropout(
        tables.LayerNorm(summed + tables.token_type_embeddings.weight[0])
    )
    return states


def _attend(query: Tensor, key: Tensor, value: Tensor, attended: Tensor) -> Tensor:
    if not torch.is_autocast_enabled("cpu"):
        return scaled_dot_product_attention(query, key, value, attended)
    # For matrices this small, a CPU is several times slower in bfloat16.
    with torch.autocast("cpu", enabled=False):
        return scaled_dot_product_attention(query.float(), key.float(), value.float(), attended)
