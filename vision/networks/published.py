"""Reads a published model file."""

import numpy as np
import onnx
from onnx import numpy_helper


def unpack(data: bytes) -> onnx.ModelProto:
    """The model with its block-quantised weights as plain constants, and any input size."""
    model = onnx.load_from_string(data)
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    layers = []
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            values, scale, zero = (weights.pop(name) for name in node.input)
            blocks = values.reshape(*scale.shape, -1).astype(np.float32)
            weights[node.output[0]] = ((blocks - zero[..., None]) * scale[..., None]).reshape(values.shape)
        elif node.op_type == "Reshape" and node.input[0] in weights:
            weights[node.output[0]] = weights.pop(node.input[0]).reshape(weights[node.input[1]])
        else:
            layers.append(node)
    anything = [onnx.helper.make_tensor_value_info(v.name, 1, None) for v in (graph.input[0], *graph.output)]
    constants = [numpy_helper.from_array(array, name) for name, array in weights.items()]
    plain = onnx.helper.make_graph(layers, graph.name, anything[:1], anything[1:], constants)
    return onnx.helper.make_model(plain, opset_imports=model.opset_import, ir_version=10)
