"""Reads the convolutions of a published model file as plain arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto
from onnx.helper import get_node_attr_value
from onnx.numpy_helper import to_array

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Convolution:
    weights: Floats  # outputs x inputs x height x width; one input means depthwise
    bias: Floats
    stride: int = 1

    @property
    def depthwise(self) -> bool:
        return self.weights.shape[1] == 1

    @property
    def attributes(self) -> dict[str, Any]:
        """As ONNX wants them, with padding that keeps the size."""
        return {
            "group": len(self.weights) if self.depthwise else 1,
            "strides": [self.stride] * 2,
            "pads": [self.weights.shape[-1] // 2] * 4,
        }

    def scaled(self, factors: Floats) -> "Convolution":
        """The same with each output channel multiplied."""
        return Convolution(self.weights * factors[:, None, None, None], self.bias * factors, self.stride)


class Published:
    """Weights are unpacked one at a time, when asked for, which keeps the peak of memory low."""

    def __init__(self, data: bytes) -> None:
        self.graph = ModelProto.FromString(data).graph
        self._stored = {tensor.name: tensor for tensor in self.graph.initializer}
        self.makers = {node.output[0]: node for node in self.graph.node}

    def nodes(self, operator: str) -> list[NodeProto]:
        return [node for node in self.graph.node if node.op_type == operator]

    def constant(self, name: str) -> Floats:
        """A weight, whether it is stored as it is or quantised in blocks."""
        if name in self._stored:
            return to_array(self._stored[name])
        maker = self.makers[name]
        inputs = [self.constant(source) for source in maker.input]
        if maker.op_type == "Reshape":
            return inputs[0].reshape(inputs[1].tolist())
        values, scale, zero = inputs
        blocks = values.reshape(*scale.shape, -1).astype(np.float32)
        blocks -= zero[..., None]
        blocks *= scale[..., None]
        return blocks.reshape(values.shape)

    def convolution(self, node: NodeProto) -> Convolution:
        weights, *bias = (self.constant(name) for name in node.input[1:])
        stride = get_node_attr_value(node, "strides")[0]
        return Convolution(weights, bias[0] if bias else np.zeros(len(weights), np.float32), stride)

    def normalisation(self, node: NodeProto) -> tuple[Floats, Floats]:
        """A batch normalisation as the factor and the offset of each channel."""
        gain, offset, mean, variance = (self.constant(name) for name in node.input[1:])
        factor = gain / np.sqrt(variance + get_node_attr_value(node, "epsilon"))
        return factor, offset - mean * factor
