"""The ONNX file format's messages, and arrays and attributes in and out of them.

Importing the `onnx` package takes half a second, nearly all for number types that these networks lack.
Every one-shot command would pay that, so only its generated protobuf module is loaded.
"""

import runpy
from importlib.metadata import distribution
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from onnx import AttributeProto, ModelProto, NodeProto, TensorProto
else:
    _generated = runpy.run_path(str(distribution("onnx").locate_file("onnx/onnx_ml_pb2.py")))
    AttributeProto, ModelProto = _generated["AttributeProto"], _generated["ModelProto"]
    NodeProto, TensorProto = _generated["NodeProto"], _generated["TensorProto"]

DTYPES: dict[int, str] = {
    TensorProto.FLOAT: "float32",
    TensorProto.UINT8: "uint8",
    TensorProto.INT8: "int8",
    TensorProto.INT32: "int32",
    TensorProto.INT64: "int64",
}
DATA_TYPES = {dtype: code for code, dtype in DTYPES.items()}


def to_array(tensor: TensorProto) -> NDArray[Any]:
    dtype = DTYPES[tensor.data_type]
    raw, listed = tensor.raw_data, tensor.float_data or tensor.int64_data
    return (np.frombuffer(raw, dtype) if raw else np.array(listed, dtype)).reshape(tensor.dims)


def to_tensor(name: str, array: NDArray[Any]) -> TensorProto:
    data_type = DATA_TYPES[array.dtype.name]
    return TensorProto(name=name, dims=array.shape, data_type=data_type, raw_data=array.tobytes())


def attribute_of(node: NodeProto, name: str) -> AttributeProto:
    return next(attribute for attribute in node.attribute if attribute.name == name)


def to_attribute(name: str, value: int | list[int] | AttributeProto) -> AttributeProto:
    if isinstance(value, int):
        return AttributeProto(name=name, type=AttributeProto.INT, i=value)
    if isinstance(value, list):
        return AttributeProto(name=name, type=AttributeProto.INTS, ints=value)
    return value
