"""SFace's layers in exact arithmetic, with every normalisation folded into the weights."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vision.networks.graph import Graph
from vision.networks.published import Convolution, Floats, Published

SIDE = 112


@dataclass(frozen=True)
class Layer:
    """A convolution and then PRelu, which multiplies what is negative by its channel's slope."""

    convolution: Convolution
    slopes: Floats


def start() -> tuple[Graph, str]:
    """A graph that takes an aligned RGB face, and the input of the first layer."""
    graph = Graph((SIDE, SIDE, 3))
    return graph, graph.add("Mul", graph.add("Sub", graph.planes(), np.float32(127.5)), np.float32(1 / 128))


def layers(published: Published) -> Iterator[Layer]:
    for activation in published.nodes("PRelu"):
        normalisation = published.makers[activation.input[0]]
        factor, offset = published.normalisation(normalisation)
        plain = published.convolution(published.makers[normalisation.input[0]]).scaled(factor)
        convolution = Convolution(plain.weights, plain.bias + offset, plain.stride)
        yield Layer(convolution, published.constant(activation.input[1]).ravel())


def projection(published: Published) -> tuple[Floats, Floats]:
    """The last step, from channels x places to the embedding: weights (outputs first) and bias."""
    [dense] = published.nodes("Gemm")
    before, after = published.nodes("BatchNormalization")[-2:]
    in_factor, in_offset = published.normalisation(before)
    out_factor, out_offset = published.normalisation(after)
    weights = published.constant(dense.input[1]).reshape(len(out_factor), len(in_factor), -1)
    bias = (in_offset @ weights).sum(axis=1) + published.constant(dense.input[2])
    weights *= in_factor[:, None]
    weights *= out_factor[:, None, None]
    return weights, bias * out_factor + out_offset
