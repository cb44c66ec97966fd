"""One recurrent network over bigrams. The thesis's models are presets of it."""

import warnings
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from ..exporting import save_graph
from .recipe import NameRecipe


class NameNetwork(nn.Module):
    def __init__(self, recipe: NameRecipe) -> None:
        super().__init__()
        self._recipe = recipe
        self.embedding = nn.Embedding(recipe.vocabulary_size, recipe.embedding)
        self.dropout = nn.Dropout(recipe.dropout)
        self.recurrent = {"rnn": nn.RNN, "lstm": nn.LSTM}[recipe.cell](
            recipe.embedding,
            recipe.hidden,
            recipe.layers,
            batch_first=True,
            bidirectional=recipe.bidirectional,
        )
        widths = (recipe.hidden * (1 + recipe.bidirectional), *recipe.dense)
        hidden = [part for sizes in pairwise(widths) for part in (nn.Linear(*sizes), nn.ReLU())]
        self.head = nn.Sequential(*hidden, nn.Linear(widths[-1], 1))

    def forward(self, bigrams: Tensor) -> Tensor:
        states, _ = self.recurrent(self.dropout(self.embedding(bigrams)))
        if self._recipe.pooling == "strongest":
            summary = states.amax(dim=1)
        else:
            # Each direction ends at its own end of the name.
            size = self._recipe.hidden
            summary = torch.cat([states[:, -1, :size], states[:, 0, size:]], dim=-1)
        logits: Tensor = self.head(self.dropout(summary))[:, 0]
        return logits


def write_graph(network: NameNetwork, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.ones((1, 4), dtype=torch.int64),),
            path,
            input_names=["bigrams"],
            output_names=["logits"],
            dynamic_axes={"bigrams": {0: "names", 1: "length"}, "logits": {0: "names"}},
            # The newer exporter fixes a recurrent layer's length to that of the example.
            dynamo=False,
        )
    save_graph(onnx.load(path), path)


def rebuild(graph: Path, recipe: NameRecipe) -> NameNetwork:
    """Return a trainable torch model from an exported graph."""
    model = onnx.load(graph).graph
    stored = {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in model.initializer
    }
    # ONNX stacks an LSTM's gates as input, output, forget, cell; torch puts output last.
    gates = [0, 2, 3, 1] if recipe.cell == "lstm" else [0]
    layers = [node for node in model.node if node.op_type in {"LSTM", "RNN"}]
    for layer, node in enumerate(layers):
        inputs, states, biases = (stored[name] for name in node.input[1:4])
        parts = {"weight_ih": inputs, "weight_hh": states}
        parts["bias_ih"], parts["bias_hh"] = biases.chunk(2, dim=1)
        for part, directions in parts.items():
            for suffix, values in zip(("", "_reverse"), directions, strict=False):
                in_order = values.unflatten(0, (len(gates), -1))[gates].flatten(0, 1)
                stored[f"recurrent.{part}_l{layer}{suffix}"] = in_order
    network = NameNetwork(recipe)
    network.load_state_dict({name: stored[name] for name in network.state_dict()})
    return network.eval()
