"""Writes a graph for ONNX Runtime, one operator after another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from vision.networks.published import Convolution
from vision.networks.runtime import INPUT

RUNTIME_DOMAIN = "com.microsoft"  # ONNX Runtime's own operators


class Graph:
    """Its input is one 8-bit image, as 1 x height x width x channels."""

    def __init__(self, shape: Sequence[int | str]) -> None:
        image = helper.make_tensor_value_info(INPUT, onnx.TensorProto.UINT8, [1, *shape])
        self._model = helper.make_model(
            helper.make_graph([], "network", [image], []),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME_DOMAIN, 1)],
            ir_version=10,
        )

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Append an operator and name its result. An input is an earlier result or an array."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"{operator}{len(self._model.graph.node)}"
        self._model.graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def planes(self) -> str:
        """The input as floats, one plane for each channel."""
        return self.add("Cast", self.add("Transpose", INPUT, perm=[0, 3, 1, 2]), to=onnx.TensorProto.FLOAT)

    def convolve(self, source: str, layer: Convolution) -> str:
        return self.add("Conv", source, layer.weights, layer.bias, **layer.attributes)

    def finish(self, *outputs: str) -> bytes:
        self._model.graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        return self._model.SerializeToString()

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name
