"""Vertical strips of a small grey face, and filters that work on all of them in one call.

The strips are so small that a call's overhead exceeds its arithmetic. So they are stacked, with the right
side mirrored, and each filter is a matrix product from the left and from the right.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.images import Pixels

Floats = NDArray[np.float32]

SIDE = 36  # of the first view
MARGIN = 14  # around the later view, in which to search
WAYS = (1, 1, -1, -1)  # the left side, and the right one mirrored
# Each side has an outer strip, in case the nose is covered, and an inner one, in case the print's edges are
# rolled out of sight.
INSETS = (0, 8, 0, 8)
WIDTH = 15


def sides_of(view: Pixels) -> Floats:
    """As sides x 1 x rows x columns. The second axis is for the warps that are tried on a side."""
    strips = (view[:, ::way][:, inset : inset + WIDTH] for way, inset in zip(WAYS, INSETS, strict=True))
    return np.array([[strip] for strip in strips], np.float32)


def detail(views: Floats, blur: float) -> Floats:
    """A band-pass filter. It removes sensor noise, and the lighting, which changes as a print turns."""
    fine = _filtered(views, _blur_row, blur)
    return fine - _filtered(fine, _blur_row, 2 * blur + 1)


def halved(sides: Floats) -> Floats:
    return _filtered(sides, cv2.pyrDown)


def gradients(sides: Floats) -> tuple[Floats, Floats]:
    """Across and down."""
    return sides @ _matrix(WIDTH, _slope_of_row), np.gradient(sides, axis=-2)


def sampled(source: Floats, places: Floats, width: int) -> Floats:
    """Views of this width, from `places` that end in an axis for x and y and an axis for the pixels."""
    x, y = (places[..., axis, :].reshape(-1, places.shape[-1]) for axis in (0, 1))
    pixels = cv2.remap(source, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(pixels, np.float32).reshape(*places.shape[:-2], -1, width)


def _blur_row(row: Floats, blur: float) -> cv2.typing.MatLike:
    return cv2.GaussianBlur(row, (0, 1), blur)


def _slope_of_row(row: Floats) -> Floats:
    return np.gradient(row, axis=1)


def _filtered(views: Floats, change: Callable[..., Any], *arguments: float) -> Floats:
    down, across = (_matrix(length, change, *arguments) for length in views.shape[-2:])
    return down.T @ views @ across


@cache
def _matrix(length: int, change: Callable[..., Any], *arguments: float) -> Floats:
    """The matrix of a linear filter on one row, built from its response to each single pixel."""
    return np.concatenate([change(pixel[None], *arguments) for pixel in np.eye(length, dtype=np.float32)])
