"""Writes a graph for ONNX Runtime, one operator after another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from vision.networks.published import Convolution
from vision.networks.runtime import INPUT

RUNTIME_DOMAIN = "com.microsoft"  # ONNX Runtime's own operators


class Graph:
    """Its input is one 8-bit image, as 1 x height x width x channels. A size of None is free."""

    def __init__(self, shape: Sequence[int | None]) -> None:
        self._model = ModelProto(ir_version=10)
        self._model.opset_import.add(domain="", version=21)
        self._model.opset_import.add(domain=RUNTIME_DOMAIN, version=1)
        self._model.graph.name = "network"
        image = self._model.graph.input.add(name=INPUT).type.tensor_type
        image.elem_type = TensorProto.UINT8
        for size in (1, *shape):
            image.shape.dim.add(dim_value=size)

    def add(self, operator: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        """Append an operator and name its result. An input is an earlier result or an array."""
        result = f"{operator}{len(self._model.graph.node)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._model.graph.node.append(
            helper.make_node(operator, names, [result], domain=domain, **attributes)
        )
        return result

    def planes(self) -> str:
        """The input as floats, one plane for each channel."""
        return self.add("Cast", self.add("Transpose", INPUT, perm=[0, 3, 1, 2]), to=TensorProto.FLOAT)

    def convolve(self, source: str, layer: Convolution) -> str:
        return self.add("Conv", source, layer.weights, layer.bias, **layer.attributes)

    def finish(self, *outputs: str) -> bytes:
        for output in outputs:
            self._model.graph.output.add(name=output)
        return self._model.SerializeToString()

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name
