"""Whether one view of a face is merely another view of it, printed on a sheet and moved.

However a picture is shifted, zoomed, turned or bent, its pixels move by one smooth warp. A head's do not:
the nose slides across a cheek and one side disappears. So fit that warp, and see how much it explains. Each
side of the face is fitted alone, because a picture with one side covered or rolled out of sight looks turned.
"""

import cv2
import numpy as np

from vision.images import Pixels
from vision.liveness.sheets import likeliest_sheets
from vision.liveness.sides import SIDE, WIDTH, Floats, detail, gradients, sampled, sides_of

BLURS = (2.0, 1.2, 0.8)  # coarse to fine, in pixels
STEPS = 5
STIFFNESS = 0.02

_y, _x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j].astype(np.float32)[..., :WIDTH]
# A warp is the coefficients of these terms, for x and for y.
TERMS = np.stack([np.ones_like(_x), _x, _y, _x * _x, _x * _y, _y * _y, _x**3]).reshape(-1, _x.size)
OVALS = np.clip(3 * (1.1 - np.hypot(_x, _y)), 0, 1)  # without the corners' background


def flatness(first: Pixels, later: Pixels) -> float:
    """The correlation, at most 1, of the two grey views under the best warp of either side."""
    sides, source = sides_of(first), later.astype(np.float32)
    warps = likeliest_sheets(sides, source) @ np.eye(3, len(TERMS), dtype=np.float32)
    for blur in BLURS:
        score, warps = _refine(sides, source, warps, blur)
    return score


def likeness(first: Pixels, later: Pixels) -> float:
    """The correlation under a shift alone, at a small part of the cost."""
    target, source = (detail(view.astype(np.float32), 1.2) for view in (first, later))
    return float(cv2.matchTemplate(source, target, cv2.TM_CCOEFF_NORMED).max())


def _refine(sides: Floats, source: Floats, warps: Floats, blur: float) -> tuple[float, Floats]:
    """The best score, and each side's best warp, after Gauss-Newton steps."""
    wanted = detail(sides, blur)
    goal, length = _unit(wanted)
    solver = _solver(*(_in_oval(gradient) / length for gradient in gradients(wanted)))
    tried, scored = [], []  # every step is a candidate, since one can overshoot
    for _ in range(STEPS):
        seen, _ = _unit(detail(sampled(source, warps @ TERMS, WIDTH), blur))
        tried.append(warps)
        scored.append(np.vecdot(goal, seen))
        warps = warps + warps[..., 1:3] @ ((goal - seen) @ solver).reshape(warps.shape)
    scores = np.hstack(scored)
    return float(scores.max()), np.hstack(tried)[np.arange(len(sides)), scores.argmax(axis=1), None]


def _solver(across: Floats, down: Floats) -> Floats:
    """The damped pseudo-inverse of the Jacobian, which maps a residual to a step.

    It uses the first view's gradients (the inverse compositional method), so it is computed only once.
    """
    jacobian = np.hstack([across * TERMS, down * TERMS])
    normal = jacobian @ jacobian.mT
    damping = STIFFNESS * normal.diagonal(axis1=1, axis2=2).mean(axis=1)[:, None, None] + 1e-9
    inverse = np.linalg.inv(normal + damping * np.eye(normal.shape[-1], dtype=np.float32))
    return jacobian.mT @ (inverse * (2 / (SIDE - 1)))


def _in_oval(views: Floats) -> Floats:
    return (views * OVALS).reshape(*views.shape[:2], -1)


def _unit(views: Floats) -> tuple[Floats, Floats]:
    """Each view's oval as a vector of length one, and the length that it had."""
    vectors = _in_oval(views)
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-6
    return vectors / lengths, lengths
