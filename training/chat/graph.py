"""The network as an ONNX graph, and back again.

The int8 graph holds every weight under its torch name, so it is the only copy that need be kept.
Its activation scales are fixed at export: scales measured on the fly would let one message's
verdict depend on the others in its batch.
"""

import copy
import logging
import random
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.export import Dim

from chatwarden.scoring import model_folder
from chatwarden.scoring.leave_one_out import CHANNELS, FEATURES

from ..encoders import blank_encoder
from ..exporting import save_graph
from .batches import pad
from .taga import Design, Taga

# Seven bits, since CPUs without VNNI overflow on eight and would give other verdicts.
_LARGEST_WEIGHT = 63
_LARGEST_EMBEDDING = 127
_SMALLEST_QUANTISED = 1024
_RANGE_SAMPLES = 1024
_OPSET = 23


def _quantise(weight: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    scale = weight.abs().amax(dim=1).clamp(min=1e-8) / largest
    return (weight / scale[:, None]).round().to(torch.int8), scale


class _Int8Linear(nn.Module):
    quantised: Tensor
    scale: Tensor
    bias: Tensor
    input_scale: Tensor
    input_zero: Tensor

    def __init__(self, linear: nn.Linear, low: float, high: float) -> None:
        super().__init__()
        quantised, scale = _quantise(linear.weight.detach(), _LARGEST_WEIGHT)
        step = max(high - low, 1e-6) / 255
        self.register_buffer("quantised", quantised.T.contiguous())
        self.register_buffer("scale", scale)
        self.register_buffer("bias", linear.bias.detach())
        self.register_buffer("input_scale", torch.tensor(step))
        self.register_buffer("input_zero", torch.tensor(round(-low / step), dtype=torch.uint8))

    def forward(self, inputs: Tensor) -> Tensor:
        codes = torch.onnx.ops.symbolic(
            "QuantizeLinear",
            (inputs, self.input_scale, self.input_zero),
            dtype=torch.uint8,
            shape=inputs.shape,
            version=_OPSET,
        )
        return torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (codes, self.quantised, self.input_scale, self.scale, self.input_zero, None, self.bias),
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], len(self.scale)),
            version=1,
        )


class _Int8Embedding(nn.Module):
    quantised_rows: Tensor
    scale: Tensor

    def __init__(self, embedding: nn.Module) -> None:
        super().__init__()
        weight = embedding.get_parameter("weight").detach()
        quantised, scale = _quantise(weight, _LARGEST_EMBEDDING)
        self.register_buffer("quantised_rows", quantised)
        self.register_buffer("scale", scale[:, None])

    def forward(self, ids: Tensor) -> Tensor:
        lookup = nn.functional.embedding
        return lookup(ids, self.quantised_rows).float() * lookup(ids, self.scale)


class _Served(nn.Module):
    """The outputs that the engine reads: logits, and one attribution a token."""

    def __init__(self, taga: Taga) -> None:
        super().__init__()
        self.taga = taga

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        logits, attribution_logits = self.taga(*inputs)
        if self.taga.design is Design.GUIDED:
            return (logits,)
        return logits, attribution_logits.sigmoid().sum(-1).clamp(max=1)


def write_int8_graph(model: Taga, tokenizer: Tokenizer, texts: Sequence[str], path: Path) -> None:
    """The activations' ranges are measured on a sample of the texts."""
    sample = random.Random(0).choices(texts, k=_RANGE_SAMPLES)
    # One at a time, since padding tokens would stretch the ranges.
    write_graph(_quantised(model, (pad([tokenizer.encode(text)]) for text in sample)), path)


def _quantised(model: Taga, samples: Iterable[tuple[Tensor, Tensor]]) -> Taga:
    model = copy.deepcopy(model).cpu().eval()
    names = {
        layer: name
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear)
        and layer.weight.numel() >= _SMALLEST_QUANTISED
        and not name.startswith("classifier")
    }
    ranges = dict.fromkeys(names, (0.0, 0.0))

    def observe(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        low, high = ranges[layer]
        ranges[layer] = min(low, inputs[0].min().item()), max(high, inputs[0].max().item())

    for layer in names:
        layer.register_forward_pre_hook(observe)
    with torch.inference_mode():
        for token_ids, mask in samples:
            model(token_ids, mask)
    for layer, name in names.items():
        model.set_submodule(name, _Int8Linear(layer, *ranges[layer]))
    model.encoder.set_input_embeddings(_Int8Embedding(model.encoder.get_input_embeddings()))
    return model


def write_graph(model: Taga, path: Path) -> None:
    """Write a quantised model as it is, or an ordinary one as a float graph."""
    if model.design is Design.GUIDED:
        write_token_graph(_Served(model), path, ["logits"], guided=True)
    else:
        write_token_graph(_Served(model), path, ["logits", "attributions"])


def write_token_graph(
    model: nn.Module, path: Path, outputs: list[str], *, guided: bool = False
) -> None:
    """Write what the engine's `TokenGraph` runs."""
    messages, tokens = 3, 5
    inputs = {
        "token_ids": torch.ones((messages, tokens), dtype=torch.int64),
        "mask": torch.ones((messages, tokens), dtype=torch.bool),
    }
    shapes = torch.export.ShapesCollection()  # type: ignore[no-untyped-call]
    if guided:
        inputs["guidance"] = torch.ones((messages, tokens, CHANNELS))
    for tensor in inputs.values():
        shapes[tensor] = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}
    if guided:
        inputs["features"] = torch.ones((messages, 2 * FEATURES))
        shapes[inputs["features"]] = {0: Dim.DYNAMIC}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=shapes.dynamic_shapes(model, tuple(inputs.values())),  # type: ignore[no-untyped-call]
            opset_version=_OPSET,
            # The optimiser would merge and rename the weights that `rebuild` looks up.
            optimize=False,
            verbose=False,
        )
    assert program is not None
    save_graph(program.model_proto, path)


def rebuild(folder: Path) -> Taga:
    """Return a trainable torch model from an exported folder, with no download."""
    manifest = model_folder.read_manifest(folder, model_folder.ChatManifest)
    stored = {
        tensor.name.removeprefix("taga."): torch.tensor(numpy_helper.to_array(tensor))
        for tensor in onnx.load(folder / model_folder.NETWORK).graph.initializer
    }
    for name in list(stored):
        layer, _, part = name.rpartition(".")
        if part == "quantised":
            stored[f"{layer}.weight"] = (stored[name] * stored[f"{layer}.scale"]).T
        elif part == "quantised_rows":
            stored[f"{layer}.weight"] = stored[name] * stored[f"{layer}.scale"]
    model = Taga(blank_encoder(manifest.encoder_config), manifest.recipe["dropout"])
    model.load_state_dict({name: stored[name] for name in model.state_dict()})
    return model.eval()
