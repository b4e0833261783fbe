"""A face as a grid of histograms of local binary patterns."""

import cv2
import numpy as np

from vision.detectors.haar import CROP_SIZE
from vision.images import Pixels
from vision.methods.base import Array

GRID = 7
RADIUS = 4
# Clockwise from the top, as rows and columns.
NEIGHBOURS = ((-4, 0), (-3, 3), (0, 4), (3, 3), (4, 0), (3, -3), (0, -4), (-3, -3))
NOISE_SIGMA, LIGHT_SIGMA = 1.0, 4.5  # pixels; what is finer is noise and what is coarser is lighting

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_UNIFORM = (np.roll(_BITS, 1, axis=1) != _BITS).sum(axis=1) <= 2
# Each uniform pattern (one arc of brighter neighbours) has its own bin. All others share the last.
_BIN_OF = np.where(_UNIFORM, np.cumsum(_UNIFORM) - 1, _UNIFORM.sum())
BINS = int(_BIN_OF.max()) + 1

_STRIPS = 2 * GRID + 1  # a cell covers three strips each way and shares the outer ones with its neighbours
_STRIP_OF = ((np.arange(CROP_SIZE) + 0.5) * _STRIPS / CROP_SIZE).astype(int)
_FIRST_BIN = (_STRIP_OF[:, None] * _STRIPS + _STRIP_OF) * BINS


def _mirror_order() -> Array:
    bins = np.empty(BINS, int)
    bins[_BIN_OF] = _BIN_OF[np.packbits(_BITS[:, -np.arange(8)], axis=1, bitorder="little")[:, 0]]
    return np.arange(GRID * GRID * BINS).reshape(GRID, GRID, BINS)[:, ::-1, bins].ravel()


MIRROR_ORDER = _mirror_order()  # `histograms(crop)[MIRROR_ORDER]` describes the crop's mirror image


def without_lighting(crop: Pixels) -> Array:
    """The logarithm makes light additive, and a band-pass then takes it away."""
    logs = np.log(crop + np.float32(8))
    return cv2.GaussianBlur(logs, (0, 0), NOISE_SIGMA) - cv2.GaussianBlur(logs, (0, 0), LIGHT_SIGMA)


def patterns(image: Array) -> Pixels:
    """For each pixel, one bit for each neighbour that is brighter."""
    padded = cv2.copyMakeBorder(image, RADIUS, RADIUS, RADIUS, RADIUS, cv2.BORDER_REPLICATE)
    height, width = image.shape
    codes = np.zeros(image.shape, np.uint8)
    for bit, (row, column) in enumerate(NEIGHBOURS):
        brighter = padded[RADIUS + row :, RADIUS + column :][:height, :width] > image
        codes |= brighter.view(np.uint8) << bit
    return codes


def histograms(crop: Pixels) -> Array:
    """Overlapping cells, weighted to their middles: the same as adding up shifted copies of the face."""
    bins = _FIRST_BIN + _BIN_OF[patterns(without_lighting(crop))]
    counts = np.bincount(bins.ravel(), minlength=_STRIPS**2 * BINS).reshape(_STRIPS, _STRIPS, BINS)
    rows = counts[:-1:2] + 2 * counts[1::2] + counts[2::2]
    cells = rows[:, :-1:2] + 2 * rows[:, 1::2] + rows[:, 2::2]
    return with_unit_cells(np.sqrt(cells, dtype=np.float32))


def with_unit_cells(feature: Array) -> Array:
    """Every cell counts equally, and the whole has length one."""
    cells = feature.reshape(GRID * GRID, BINS)
    return (cells / np.linalg.norm(cells, axis=1, keepdims=True).clip(1e-9)).ravel() / GRID
