"""Rewrites SFace in 8-bit integers, with a step size of its own for every channel of every layer.

The runtime allows one step for a whole tensor, so every tensor is declared with step 1, and the true steps
are folded into the weights on either side.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.networks.graph import RUNTIME_DOMAIN, Graph
from vision.networks.published import Convolution, Floats, Published
from vision.networks.runtime import HAS_8_BIT_MAX
from vision.networks.sface_layers import SIDE, Layer, layers, projection, start

# How far from zero each channel goes before PRelu, layer after layer; see research.fitting.calibrate_sface.
RANGES = Path(__file__).with_name("sface_ranges.npy")
FLOAT_LAYERS = 4  # rounding in these would cause most of the error, and they are as fast without it
ONE, ZERO, TOP = np.float32(1), np.uint8(128), 127


def rewrite(published: Published, ranges: Floats) -> bytes:
    (graph, result), side = start(), SIDE
    stepped = _in_steps(layers(published), ranges)
    for layer, _ in islice(stepped, FLOAT_LAYERS):
        side //= layer.convolution.stride
        result = _float_layer(graph, result, layer)
    result = graph.add("Transpose", graph.add("QuantizeLinear", result, ONE, ZERO), perm=[0, 2, 3, 1])
    for layer, steps in stepped:
        side //= layer.convolution.stride
        result, last_steps = _integer_layer(graph, result, layer, side), steps
    return graph.finish(_project(graph, result, last_steps, *projection(published)))


def _in_steps(exact: Iterator[Layer], ranges: Floats) -> Iterator[tuple[Layer, Floats]]:
    """Each layer rescaled so that its channels fill -127 to 127, with each channel's step size.

    PRelu is max(x, slope * x) if the slope is at most 1. A channel with a steeper slope is stored negated,
    where its slope becomes 1 / slope.
    """
    steps: Floats = np.ones(3, np.float32)
    for layer in exact:
        reach, ranges = np.split(ranges, [len(layer.slopes)])
        old, steep = layer.convolution, layer.slopes > 1
        weights = old.weights * (steps[:, None, None, None] if old.depthwise else steps[:, None, None])
        factors = np.where(steep, -TOP / reach, TOP / reach)
        slopes = np.divide(1, layer.slopes, out=layer.slopes.copy(), where=steep)
        steps = (np.where(steep, layer.slopes, 1) / factors).astype(np.float32)
        yield Layer(Convolution(weights, old.bias, old.stride).scaled(factors), slopes), steps


def _times(factors: Floats) -> Convolution:
    """Multiplies each channel, as a 1x1 convolution: the runtime runs that several times faster than Mul."""
    return Convolution(factors.reshape(-1, 1, 1, 1), np.zeros_like(factors))


def _float_layer(graph: Graph, source: str, layer: Layer) -> str:
    """As slope * x + relu((1 - slope) * x), because the runtime fuses Add and Relu into a convolution."""
    result = graph.convolve(source, layer.convolution)
    positive = graph.add("Relu", graph.convolve(result, _times(1 - layer.slopes)))
    return graph.add("Add", graph.convolve(result, _times(layer.slopes)), positive)


def _integer_layer(graph: Graph, source: str, layer: Layer, side: int) -> str:
    """Without an 8-bit Max, x is stacked on slope * x and the two are pooled, to the same result."""
    result = _convolve(graph, source, layer.convolution)
    sloped = _convolve(graph, result, _times(layer.slopes))
    if HAS_8_BIT_MAX:
        return graph.add("Max", result, sloped)
    both = graph.add("Concat", result, sloped, axis=1)
    return graph.add("NhwcMaxPool", both, domain=RUNTIME_DOMAIN, kernel_shape=[2, 1], dilations=[side, 1])


def _project(graph: Graph, source: str, steps: Floats, weights: Floats, bias: Floats) -> str:
    # Output by output, because the whole is 25 MB.
    integers, scales = zip(*(_quantise((row.T * steps).reshape(1, -1)) for row in weights), strict=True)
    flat = graph.add("Reshape", source, [1, -1])
    inputs = flat, np.concatenate(integers).T, ONE, np.concatenate(scales), ZERO, np.int8(0), bias
    return graph.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN)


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
    weights is kept to 128 together, so 255 times it fits, and no processor clips.
    """
    peaks = np.abs(rows).max(axis=1)
    if paired:
        peaks = np.maximum(peaks, np.abs(rows[:, ::2] + rows[:, 1::2]).max(axis=1))
    scales = np.maximum(peaks / TOP, 1e-9)
    return np.round(rows / scales[:, None]).astype(np.int8), scales
