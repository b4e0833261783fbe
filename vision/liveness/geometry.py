"""What five landmarks say about the turn of a head."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.faces import Face
from vision.images import Photo, Pixels, similarity

PIXELS_PER_HEIGHT = 19  # of a view, from the eyes to the mouth


class Shape(NamedTuple):
    nose: float  # the nose's offset from the eyes-to-mouth line, in lengths of that line; signed like yaw
    width: float  # between the eyes and between the mouth corners, in the same unit

    @property
    def parallax(self) -> float:
        """The nose's offset in face widths, which no movement of a flat picture changes."""
        return self.nose / self.width


def _frame(face: Face) -> tuple[np.ndarray, complex, complex]:
    """The landmarks, the face's centre and the vector from eyes to mouth, which yaw does not change."""
    points = face.points
    eyes, mouth = points[:2].mean(), points[3:].mean()
    return points, (eyes + mouth) / 2, mouth - eyes


def shape_of(face: Face) -> Shape:
    points, middle, down = _frame(face)
    across = ((points - middle) / down * 1j).real
    return Shape(float(-across[2]), max(float(across[1] - across[0] + across[4] - across[3]) / 2, 0.1))


def view_of(photo: Photo, face: Face, side: int) -> Pixels:
    """A small grey square around the nose, upright and at a standard scale."""
    _, middle, down = _frame(face)
    turn = 2j * PIXELS_PER_HEIGHT / down  # at twice the size, since a warp does not average what it shrinks
    shift = side * (1 + 1j) - turn * middle
    matrix = similarity(turn, shift)
    grey = cv2.cvtColor(photo.warp(matrix, (2 * side, 2 * side)), cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.resize(grey, (side, side), interpolation=cv2.INTER_AREA))


def eye_balance(view: Pixels, shape: Shape) -> float:
    """The fainter eye's contrast divided by the other's, which is low when an eye is covered.

    The landmarks cannot tell, because the detector also places them on a hidden eye.
    """
    middle = len(view) // 2
    rows = np.log(view[middle - PIXELS_PER_HEIGHT * 3 // 4 : middle - PIXELS_PER_HEIGHT // 4] + 16.0)
    lids = np.abs(np.diff(rows, axis=0)).mean(axis=0)  # an eye has horizontal edges; a card's is vertical
    out = round(min(shape.width, 1.5) * PIXELS_PER_HEIGHT / 2)
    eyes = lids[middle - out - 3 : middle - out + 1].mean(), lids[middle + out - 1 : middle + out + 3].mean()
    return float(min(eyes) / (max(eyes) + 1e-6))
