"""The published graphs, run as they are: the reference for our rewritten ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import ModelProto

from tests.faces import MODELS_DIR
from vision.images import Pixels
from vision.model_files import ModelFile
from vision.networks.runtime import onnxruntime


def published_network(file: ModelFile) -> Callable[[Pixels], list[Any]]:
    """A function from an image to the graph's outputs."""
    model = ModelProto.FromString(file.read(MODELS_DIR))
    del model.graph.input[1:]  # SFace lists its weights as inputs
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    name = model.graph.input[0].name
    return lambda pixels: session.run(None, {name: pixels.transpose(2, 0, 1)[None].astype(np.float32)})
