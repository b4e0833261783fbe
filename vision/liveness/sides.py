"""The sides of a small grey view, and filters that work on all of them in one call.

The views are so small that a call costs more than its arithmetic. So the sides are stacked, each from its
outer edge inwards and padded with zeros to the widest, and a filter is a product with a matrix on each side.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.images import Pixels

Floats = NDArray[np.float32]
Widths = tuple[int, ...]

SIDE = 36  # of the first view
MARGIN = 14  # around the later view, in which to search
WAYS = (1, 1, -1, -1)  # the left side, and the right one mirrored
WIDTHS = (20, 15, 20, 15)  # with the nose, which fits more surely, and without, in case that is covered
WIDEST = max(WIDTHS)


def sides_of(view: Pixels) -> Floats:
    """As sides x 1 x rows x columns. The second axis is for the warps that are tried on a side."""
    return np.array([[view[:, ::way][:, :WIDEST]] for way in WAYS], np.float32)


def inside(widths: Widths) -> Floats:
    """One in a side's own columns, and zero in its padding."""
    return (np.arange(max(widths)) < np.reshape(widths, (-1, 1, 1, 1))).astype(np.float32)


def detail(views: Floats, blur: float, widths: Widths) -> Floats:
    """Without the lighting, which changes as a sheet turns, and without sensor noise."""
    fine = _filtered(views, widths, _blur_row, blur)
    return fine - _filtered(fine, widths, _blur_row, 2 * blur + 1)


def halved(sides: Floats) -> Floats:
    return _filtered(sides, WIDTHS, cv2.pyrDown)


def gradients(sides: Floats) -> tuple[Floats, Floats]:
    """Across and down."""
    return sides @ _matrices(WIDTHS, _slope_of_row), np.gradient(sides, axis=-2)


def sampled(source: Floats, places: Floats, width: int) -> Floats:
    """Views of this width, from `places` that end in an axis for x and y and an axis for the pixels."""
    x, y = (places[..., axis, :].reshape(-1, places.shape[-1]) for axis in (0, 1))
    pixels = cv2.remap(source, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(pixels, np.float32).reshape(*places.shape[:-2], -1, width)


def _blur_row(row: Floats, blur: float) -> cv2.typing.MatLike:
    return cv2.GaussianBlur(row, (0, 1), blur)


def _slope_of_row(row: Floats) -> Floats:
    return np.gradient(row, axis=1)


def _filtered(views: Floats, widths: Widths, change: Callable[..., Any], *arguments: float) -> Floats:
    down = _matrices(views.shape[-2:-1], change, *arguments)[0, 0].T
    return down @ views @ _matrices(widths, change, *arguments)


@cache
def _matrices(widths: Widths, change: Callable[..., Any], *arguments: float) -> Floats:
    """For each width, the matrix of this linear change to a row: its effect on each pixel alone."""
    found = [
        np.concatenate([change(pixel[None], *arguments) for pixel in np.eye(width, dtype=np.float32)])
        for width in widths
    ]
    largest = np.max([matrix.shape for matrix in found], axis=0)
    return np.array([[np.pad(matrix, [(0, more) for more in largest - matrix.shape])] for matrix in found])
