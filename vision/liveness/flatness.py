"""Whether one view of a face is merely another view of it, printed on a sheet and moved.

However a picture is shifted, zoomed, turned or bent, its pixels move by one smooth warp. A head's do not:
the nose slides across a cheek and one side disappears. So fit that warp, and see how much it explains.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.images import Pixels

Floats = NDArray[np.float32]

SIDE = 36  # of the first view
MARGIN = 14  # around the later view, in which to search
SQUEEZES = (0.3, 0.4, 0.55, 0.75, 1.0, 1.3, 1.7)  # the width of the sheet, against what it was
BLURS = (2.0, 1.2, 0.7)  # coarse to fine, in pixels
STEPS = 5
STIFFNESS = 0.02

_y, _x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j].reshape(2, -1).astype(np.float32)
TERMS = np.stack([np.ones_like(_x), _x, _y, _x * _x, _x * _y, _y * _y, _x**3])
OVAL = np.clip(3 * (1.1 - np.hypot(_x, _y)), 0, 1)  # leaves out the background in the corners


def flatness(first: Pixels, later: Pixels) -> float:
    """The correlation, at most 1, of the two grey views under the best warp of a sheet."""
    target, source = first.astype(np.float32), later.astype(np.float32)
    starts = sorted((_start(target, source, squeeze) for squeeze in SQUEEZES), key=lambda start: -start[0])
    return max(_fit(target, source, warp) for _, warp in starts[:2])


def likeness(first: Pixels, later: Pixels) -> float:
    """The same correlation under a shift alone, at a small part of the cost."""
    return _start(first.astype(np.float32), later.astype(np.float32), 1.0)[0]


def _detail(view: Floats, blur: float) -> Floats:
    """Without the lighting, which changes as a sheet turns, and without sensor noise."""
    fine = cv2.GaussianBlur(view, (0, 0), blur)
    return np.asarray(fine - cv2.GaussianBlur(fine, (0, 0), 2 * blur + 1), np.float32)


def _start(target: Floats, source: Floats, squeeze: float) -> tuple[float, Floats]:
    """The best shift for a sheet of this width: its correlation, and its coefficients of `TERMS`."""
    width = round(SIDE * squeeze)
    narrowed = np.asarray(cv2.resize(target, (width, SIDE), interpolation=cv2.INTER_AREA), np.float32)
    scores = cv2.matchTemplate(_detail(source, 1.2), _detail(narrowed, 1.2), cv2.TM_CCOEFF_NORMED)
    _, score, _, (left, top) = cv2.minMaxLoc(scores)
    warp = np.zeros((2, len(TERMS)), np.float32)
    warp[0, :2] = left + (width - 1) / 2, (width - 1) / 2
    warp[1, [0, 2]] = top + (SIDE - 1) / 2, (SIDE - 1) / 2
    return score, warp


def _fit(target: Floats, source: Floats, warp: Floats) -> float:
    """Gauss-Newton on the warp's coefficients, with the target's gradients standing in for the source's."""
    for blur in BLURS:
        wanted = _detail(target, blur)
        length = np.linalg.norm(wanted.ravel() * OVAL) + 1e-6
        down, across = (gradient.ravel() * OVAL / length for gradient in np.gradient(wanted))
        jacobian = np.concatenate([across * TERMS, down * TERMS])
        normal = jacobian @ jacobian.T
        solver = np.linalg.solve(
            normal + (STIFFNESS * normal.diagonal().mean() + 1e-9) * np.eye(len(normal)), jacobian
        )
        goal = wanted.ravel() * OVAL / length
        for _ in range(STEPS):
            step = (solver @ (goal - _warped(source, warp, blur))).reshape(warp.shape)
            warp = (warp + warp[:, 1:3] @ step * (2 / (SIDE - 1))).astype(np.float32)
    return float(goal @ _warped(source, warp, blur))


def _warped(source: Floats, warp: Floats, blur: float) -> Floats:
    x, y = (warp @ TERMS).reshape(2, SIDE, SIDE)
    view = np.asarray(cv2.remap(source, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.float32)
    seen = _detail(view, blur).ravel() * OVAL
    return seen / (np.linalg.norm(seen) + 1e-6)
