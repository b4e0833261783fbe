"""Rewrites SFace in 8-bit integers, with a step size of its own for every channel of every layer.

The runtime allows one step for a whole tensor, so every tensor is declared with step 1, and the true steps
are folded into the weights on either side. Channels stay last throughout, so nothing is ever transposed.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.networks.graph import RUNTIME_DOMAIN, Graph
from vision.networks.published import Convolution, Floats, Published
from vision.networks.runtime import INPUT
from vision.networks.sface_layers import Layer, layers, projection

# How far from zero each channel goes before PRelu, layer after layer; made by scripts/calibrate_sface.py.
RANGES = Path(__file__).with_name("sface_ranges.npy")
INPUT_SHAPE = (112, 112, 4)  # the fast kernels take channels in fours, so RGB has an unused fourth
ONE, ZERO, TOP = np.float32(1), np.uint8(128), 127


def rewrite(published: Published, ranges: Floats) -> bytes:
    graph = Graph(INPUT_SHAPE)
    result, steps = INPUT, np.full(4, 1 / 128, np.float32)
    for index, layer in enumerate(layers(published)):
        reach, ranges = np.split(ranges, [len(layer.slopes)])
        result, steps = _layer(graph, result, steps, layer if index else _for_pixels(layer), reach)
    weights, bias = projection(published)
    weights *= steps[:, None]
    integers = np.empty((weights[0].size, len(weights)), np.int8)
    scales = np.empty(len(weights), np.float32)
    for output, row in enumerate(weights):  # one by one, because the whole is 25 MB
        [integers[:, output]], [scales[output]] = _quantise(row.T.reshape(1, -1))
    flat = graph.add("Reshape", result, [1, -1])
    inputs = flat, integers, ONE, scales, ZERO, np.int8(0), bias
    return graph.finish(graph.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN))


def _for_pixels(layer: Layer) -> Layer:
    """Four channels instead of three, and zero at 128 instead of 127.5."""
    first = layer.convolution
    weights = np.pad(first.weights, [(0, 0), (0, 1), (0, 0), (0, 0)])
    return Layer(
        Convolution(weights, first.bias + weights.sum(axis=(1, 2, 3)) / 256, first.stride), layer.slopes
    )


def _layer(graph: Graph, source: str, steps: Floats, layer: Layer, reach: Floats) -> tuple[str, Floats]:
    """The layer's result and its steps. PRelu is max(x, slope * x), which is two cheap passes.

    That needs a slope of at most 1. A steeper channel is stored negated, where the slope is the inverse.
    """
    exact = layer.convolution
    steep = layer.slopes > 1
    slopes = np.divide(1, layer.slopes, out=layer.slopes.copy(), where=steep)
    new_steps = np.where(steep, -layer.slopes, 1) * reach / TOP
    weights = exact.weights * (steps[:, None, None, None] if exact.depthwise else steps[:, None, None])
    factors = np.where(steep, -TOP, TOP).astype(np.float32) / reach
    result = _convolve(graph, source, Convolution(weights, exact.bias, exact.stride).scaled(factors))
    sloped = _convolve(graph, result, Convolution(slopes.reshape(-1, 1, 1, 1), np.zeros_like(slopes)))
    return graph.add("Max", result, sloped), new_steps


def _convolve(graph: Graph, source: str, layer: Convolution) -> str:
    channels_last = layer.weights.transpose(0, 2, 3, 1)
    integers, scales = _quantise(channels_last.reshape(len(channels_last), -1), paired=not layer.depthwise)
    weights = integers.reshape(channels_last.shape).transpose(0, 3, 1, 2)
    bias = np.round(layer.bias / scales).astype(np.int32)
    inputs = source, ONE, ZERO, weights, scales, np.int8(0), ONE, ZERO, bias
    return graph.add("QLinearConv", *inputs, domain=RUNTIME_DOMAIN, channels_last=1, **layer.attributes)


def _quantise(rows: Floats, paired: bool = True) -> tuple[NDArray[np.int8], Floats]:
    """Integer weights, and each row's scale.

    Without VNNI, an x86 processor adds neighbouring products in 16 bits and clips the sum. Each pair of
    weights is kept to 128 together, so 255 times it fits, and every processor gives the same embedding.
    """
    peaks = np.abs(rows).max(axis=1)
    if paired:
        peaks = np.maximum(peaks, np.abs(rows[:, ::2] + rows[:, 1::2]).max(axis=1))
    scales = np.maximum(peaks / TOP, 1e-9)
    return np.round(rows / scales[:, None]).astype(np.int8), scales
