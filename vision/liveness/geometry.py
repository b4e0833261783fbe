"""What five landmarks say about the turn of a head."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.faces import Face
from vision.images import Photo, Pixels

PIXELS_PER_HEIGHT = 19  # of a view, from the eyes to the mouth


class Shape(NamedTuple):
    nose: float  # off the line from eyes to mouth, in units of that line; positive as yaw is
    width: float  # between the eyes and between the mouth corners, in the same unit

    @property
    def parallax(self) -> float:
        """The nose's offset in face widths, which no movement of a flat picture changes."""
        return self.nose / self.width


def _frame(face: Face) -> tuple[np.ndarray, complex, complex]:
    """The landmarks, the middle of the face and the step from eyes to mouth, which a turn leaves alone."""
    assert face.landmarks is not None
    points = face.landmarks @ np.array([1, 1j])
    eyes, mouth = points[:2].mean(), points[3:].mean()
    return points, (eyes + mouth) / 2, mouth - eyes


def shape_of(face: Face) -> Shape:
    points, middle, down = _frame(face)
    across = ((points - middle) / down * 1j).real
    return Shape(float(-across[2]), max(float(across[1] - across[0] + across[4] - across[3]) / 2, 0.1))


def view_of(photo: Photo, face: Face, side: int) -> Pixels:
    """A small grey square around the nose, upright and at a standard scale."""
    _, middle, down = _frame(face)
    scale = min(1.0, 2 * PIXELS_PER_HEIGHT / abs(down))
    step = down / 1j * scale / (2 * PIXELS_PER_HEIGHT)
    corner = middle * scale - step * (1 + 1j) * (side - 0.5)
    matrix = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    double = cv2.warpAffine(
        photo.pixels(scale), matrix, (2 * side, 2 * side), None, flags, cv2.BORDER_REPLICATE
    )
    return np.asarray(
        cv2.resize(cv2.cvtColor(double, cv2.COLOR_BGR2GRAY), (side, side), interpolation=cv2.INTER_AREA)
    )
