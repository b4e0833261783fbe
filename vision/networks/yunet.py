"""YuNet: an image of any size in, a scored box with five landmarks for each promising cell out."""

import math
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, helper

from vision.images import Pixels
from vision.model_files import YUNET
from vision.networks.graph import Graph
from vision.networks.published import Convolution, Floats, Published
from vision.networks.runtime import Session

STRIDES = (8, 16, 32)
HEADS = ("cls", "obj", "bbox", "kps")  # 1 + 1 + 4 + 10 channels
FEATURE_MAPS = ("214", "223", "246")  # the backbone at strides 8 and 16, and the neck at 16

# The rows of a face's shape, which is 7 x 2, in pixels.
CENTRE, SIZE, LANDMARKS = 0, 1, slice(2, None)


def moved(shapes: Floats, matrix: NDArray[Any]) -> Floats:
    """Shapes through a 2 x 3 matrix that turns, mirrors, scales and shifts. Boxes stay upright."""
    result = shapes @ matrix[:, :2].T + matrix[:, 2]
    along, across = np.abs(matrix[0, :2]).tolist()
    result[..., SIZE, :] = shapes[..., SIZE, :: 1 if along >= across else -1] * math.hypot(along, across)
    return result.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Hits:
    """Neighbouring cells find the same face, so one face has several hits."""

    scores: Floats  # 0 to 1
    shapes: Floats  # hits x 7 x 2
    features: list[Floats]  # FEATURE_MAPS, each 64 x rows x columns
    best: float  # the highest score, even if it was too low for a hit


class YuNetNetwork:
    def __init__(self, models_dir: Path) -> None:
        self._session = Session(_Rewriter(Published(YUNET.read(models_dir))).rewrite(), any_size=True)

    def find(self, pixels: Pixels, least_score: float) -> Hits:
        below, beside = (-side % STRIDES[-1] for side in pixels.shape[:2])
        if below or beside:
            pixels = np.asarray(cv2.copyMakeBorder(pixels, 0, below, 0, beside, cv2.BORDER_CONSTANT))
        scores, outputs, *features = self._session.run(pixels)
        [found] = np.nonzero(scores >= least_score)
        corners, strides = _cells(*pixels.shape[:2])
        offsets = outputs[found, 2:].reshape(-1, 7, 2)
        shapes = offsets + corners[found]
        shapes[:, SIZE] = np.exp(offsets[:, SIZE])
        return Hits(scores[found], shapes * strides[found], features, float(scores.max()))


@lru_cache(maxsize=32)
def _cells(height: int, width: int) -> tuple[Floats, Floats]:
    """Each output cell's column and row, and its stride."""
    cells = []
    for stride in STRIDES:
        rows, columns = np.indices((height // stride, width // stride)).reshape(2, -1)
        cells.append(np.column_stack([columns, rows, np.full_like(rows, stride)]))
    joined = np.concatenate(cells).astype(np.float32)[:, None]
    return joined[..., :2], joined[..., 2:]


class _Rewriter:
    """The same arithmetic for any image size, with the four heads of a stride joined into one.

    Together they have 16 channels, which is the width that the runtime's vector code works in.
    """

    def __init__(self, published: Published) -> None:
        self._published = published
        self._graph = Graph([None, None, 3])
        self._copies = {"input": self._graph.planes()}

    def rewrite(self) -> bytes:
        add = self._graph.add
        outputs = add("Concat", *(self._head(stride) for stride in STRIDES), axis=1)
        kind, presence = (add("Sigmoid", add("Gather", outputs, column, axis=2)) for column in (0, 1))
        return self._graph.finish(
            add("Sqrt", add("Mul", kind, presence)), outputs, *map(self._copy, FEATURE_MAPS)
        )

    def _head(self, stride: int) -> str:
        depthwise = [self._convolution_behind(f"{head}_{stride}") for head in HEADS]
        pointwise = [self._convolution_behind(node.input[0]) for node in depthwise]
        result = self._copy(pointwise[0].input[0])
        for nodes in (pointwise, depthwise):
            layers = [self._published.convolution(node) for node in nodes]
            weights = np.concatenate([layer.weights for layer in layers])
            bias = np.concatenate([layer.bias for layer in layers])
            result = self._graph.convolve(result, Convolution(weights, bias))
        return self._graph.add(
            "Reshape", self._graph.add("Transpose", result, perm=[0, 2, 3, 1]), [1, -1, 16]
        )

    def _convolution_behind(self, name: str) -> NodeProto:
        node = self._published.makers[name]
        return node if node.op_type == "Conv" else self._convolution_behind(node.input[0])

    def _copy(self, name: str) -> str:
        """Copy a result of the published graph, with all that it depends on."""
        if name not in self._copies:
            published = self._published
            node = published.makers[name]
            if node.op_type == "Conv":
                result = self._graph.convolve(self._copy(node.input[0]), published.convolution(node))
            else:
                inputs = [
                    self._copy(i) if i in published.makers else published.constant(i) for i in node.input
                ]
                attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
                result = self._graph.add(node.op_type, *inputs, **attributes)
            self._copies[name] = result
        return self._copies[name]
