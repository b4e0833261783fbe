"""Whether one view of a face is merely another view of it, printed on a sheet and moved.

However a picture is shifted, zoomed, turned or bent, its pixels move by one smooth warp. A head's do not:
the nose slides across a cheek and one side disappears. So fit that warp, and see how much it explains. Each
side of the face is fitted alone, because a picture with one side covered looks turned to a detector.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.images import Pixels

Floats = NDArray[np.float32]

SIDE = 36  # of the first view
MARGIN = 14  # around the later view, in which to search
WIDTHS = (20, 15)  # of a side: with the nose, which fits more surely, and without, in case that is covered
SQUEEZES = (0.3, 0.4, 0.55, 0.75, 1.0, 1.3, 1.7)  # the width of the sheet, against what it was
SHEARS = (-0.25, 0.25)
BLURS = (2.0, 1.2, 0.8)  # coarse to fine, in pixels
STEPS = 5
STIFFNESS = 0.02

_y, _x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j].astype(np.float32)
TERMS = np.stack([np.ones_like(_x), _x, _y, _x * _x, _x * _y, _y * _y, _x**3])
OVAL = np.clip(3 * (1.1 - np.hypot(_x, _y)), 0, 1)  # leaves out the background in the corners


class _Start(NamedTuple):
    score: float
    squeeze: float
    warp: Floats  # the coefficients of `TERMS`, for x and for y


def flatness(first: Pixels, later: Pixels) -> float:
    """The correlation, at most 1, of the two grey views under the best warp of either side."""
    return max(
        _fit_side(first[:, ::way][:, :width].astype(np.float32), later[:, ::way].astype(np.float32))
        for way in (1, -1)
        for width in WIDTHS
    )


def likeness(first: Pixels, later: Pixels) -> float:
    """The correlation under a shift alone, at a small part of the cost."""
    target, source = (_detail(view.astype(np.float32), 1.2) for view in (first, later))
    return float(cv2.matchTemplate(source, target, cv2.TM_CCOEFF_NORMED).max())


def _fit_side(target: Floats, source: Floats) -> float:
    coarse = _detail(np.asarray(cv2.pyrDown(target), np.float32), 0.5)
    smooth = np.asarray(cv2.GaussianBlur(source, (0, 0), 0.7), np.float32)
    level = _best_two(_start(coarse, smooth, squeeze, 0) for squeeze in SQUEEZES)
    sheared = [_start(coarse, smooth, start.squeeze, shear) for start in level for shear in SHEARS]
    warps = [start.warp for start in _best_two(level + sheared)]
    for blur in BLURS:
        score, warp = _refine(target, source, warps, blur)
        warps = [warp]
    return score


def _detail(view: Floats, blur: float) -> Floats:
    """Without the lighting, which changes as a sheet turns, and without sensor noise."""
    fine = cv2.GaussianBlur(view, (0, 0), blur)
    return np.asarray(fine - cv2.GaussianBlur(fine, (0, 0), 2 * blur + 1), np.float32)


def _best_two(starts: Iterable[_Start]) -> list[_Start]:
    return sorted(starts, key=lambda start: -start.score)[:2]


def _start(target: Floats, source: Floats, squeeze: float, shear: float) -> _Start:
    """The best shift of a sheet of this shape, found at half size."""
    side = len(source) // 2
    step = 2 * np.array([[squeeze, 0], [shear, 1]])
    matrix = np.column_stack([step, (len(source) - 1) / 2 - step.sum(axis=1) * (side - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    undone = cv2.warpAffine(source, matrix, (side, side), None, flags, cv2.BORDER_REPLICATE)
    scores = cv2.matchTemplate(_detail(np.asarray(undone, np.float32), 0.5), target, cv2.TM_CCOEFF_NORMED)
    _, score, _, (left, top) = cv2.minMaxLoc(scores)
    reach = (SIDE - 1) / 4
    warp = np.zeros((2, len(TERMS)), np.float32)
    warp[:, 0], warp[:, 1:3] = matrix @ (left + reach, top + reach, 1), step * reach
    return _Start(score, squeeze, warp)


@cache
def _side(width: int) -> tuple[Floats, Floats]:
    return TERMS[..., :width].reshape(len(TERMS), -1), OVAL[:, :width].ravel()


def _refine(target: Floats, source: Floats, warps: list[Floats], blur: float) -> tuple[float, Floats]:
    """The best warp after Gauss-Newton steps, with the target's gradients standing in for the source's."""
    wanted = _detail(target, blur)
    terms, oval = _side(target.shape[1])
    weights = oval / (np.linalg.norm(wanted.ravel() * oval) + 1e-6)
    goal = wanted.ravel() * weights
    down, across = (gradient.ravel() * weights for gradient in np.gradient(wanted))
    jacobian = np.concatenate([across * terms, down * terms])
    normal = jacobian @ jacobian.T
    inverse = np.linalg.inv(normal + (STIFFNESS * normal.diagonal().mean() + 1e-9) * np.eye(len(normal)))
    fits = []  # every step is a candidate, since one can overshoot
    for warp in warps:
        for _ in range(STEPS):
            seen = _warped(source, warp, blur, terms, oval)
            fits.append((float(goal @ seen), warp))
            step = (inverse @ (jacobian @ (goal - seen))).reshape(warp.shape)
            warp = (warp + warp[:, 1:3] @ step * (2 / (SIDE - 1))).astype(np.float32)
    return max(fits, key=lambda fit: fit[0])


def _warped(source: Floats, warp: Floats, blur: float, terms: Floats, oval: Floats) -> Floats:
    x, y = (warp @ terms).reshape(2, SIDE, -1)
    view = np.asarray(cv2.remap(source, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.float32)
    seen = _detail(view, blur).ravel() * oval
    return seen / (np.linalg.norm(seen) + 1e-6)
