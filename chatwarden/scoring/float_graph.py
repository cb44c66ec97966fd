"""The int8 network as a float graph, since CUDA has no kernel for its int8 products.

It is made while loading, so it cannot fall out of step with the weights, and needs no torch.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper


def float_graph(int8_graph: Path) -> bytes:
    model = onnx.load(int8_graph)
    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    unquantised: dict[str, str] = {}
    nodes = []
    for node in graph.node:
        if node.op_type == "QuantizeLinear":
            unquantised[node.output[0]] = node.input[0]
        elif node.op_type == "MatMulIntegerToFloat":
            codes, weight, _, scale, _, _, bias = node.input
            steps, step = (numpy_helper.to_array(stored[name]) for name in (weight, scale))
            matrix, product = f"{node.name}.weight", f"{node.name}.product"
            stored[matrix] = numpy_helper.from_array(steps.astype(np.float32) * step, matrix)
            nodes.append(helper.make_node("MatMul", [unquantised[codes], matrix], [product]))
            nodes.append(helper.make_node("Add", [product, bias], node.output))
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    weights = [tensor for name, tensor in stored.items() if name in used]
    shapes = [value for value in graph.value_info if value.name in used]
    graph.CopyFrom(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, weights, value_info=shapes)
    )
    serialised: bytes = model.SerializeToString()
    return serialised
