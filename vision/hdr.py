"""HDR video, as phones film by default, in ordinary colours. Left as it is, its faces are pale and flat.

The curves are those of ITU-R BT.2100.
"""

import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

WHITE = 203  # nits: a sheet of paper in HDR
GAMMA = 2.4

Floats = NDArray[np.floating]


def _pq_nits(signal: Floats) -> Floats:
    root = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.15930176)


def _hlg_nits(signal: Floats) -> Floats:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2


def _levels(nits: Floats) -> NDArray[np.uint8]:
    light = nits / WHITE
    light /= (1 + light**4) ** 0.25  # what is brighter than white is squeezed, not cut off
    return np.round(255 * light ** (1 / GAMMA)).astype(np.uint8)


LEVELS: dict[int, NDArray[np.uint8]] = {
    transfer: _levels(nits(np.linspace(0, 1, 256)))
    for transfer, nits in ((ColorTrc.SMPTE2084, _pq_nits), (ColorTrc.ARIB_STD_B67, _hlg_nits))
}
# From BT.2020's blue, green and red to BT.709's. It is meant for light, and near enough for levels of skin.
PRIMARIES = np.array([[1.1187, -0.1006, -0.0181], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5877, 1.6605]])


def ordinary_colours(pixels: NDArray[np.uint8], transfer: int, primaries: int) -> NDArray[np.uint8]:
    """`pixels` are BGR, from a frame with that transfer curve and those primaries."""
    if transfer in LEVELS:
        pixels = np.asarray(cv2.LUT(pixels, LEVELS[transfer]))
    if primaries == ColorPrimaries.BT2020:
        pixels = np.asarray(cv2.transform(pixels, PRIMARIES))
    return pixels
