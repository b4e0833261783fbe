"""Whether a face is large, sharp and lit enough to judge. The limits sit where `sface` starts to miss."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.faces import Face
from vision.images import Photo, Pixels
from vision.problems import Problem, UnusableImageError

PATCH_SIDE = 48  # every face is judged at this size, so that an enlarged close-up is not "blurred"
MIN_SIZE, MIN_ENROLLED_SIZE, GOOD_SIZE = 32, 44, 120  # pixels, on the longer side of the box
MIN_LIGHT, GOOD_LIGHT = 35, 70  # of 255; low enough that dark skin in room light gets full marks
MIN_FOCUS = 0.49
NOISE_IN_FINE_BAND = 0.15  # white noise's energy there, over its squared median in the finest band
MIN_STEADINESS, GOOD_STEADINESS = 0.68, 1.3
PROMINENT_SHARE = 0.3  # of the largest face's area


@dataclass(frozen=True)
class Quality:
    score: float  # 0 to 1
    problem: Problem | None


def assess(photo: Photo, face: Face, min_size: int = MIN_SIZE) -> Quality:
    x, y, width, height = face.box
    size = max(width, height)
    if size < min_size or min(width, height) < min_size / 4:
        return Quality(0.0, Problem.TOO_SMALL)
    inner = x + width // 10, y + height // 7, width * 4 // 5, height * 3 // 4  # no hair or backdrop
    patch = photo.region(inner, PATCH_SIDE / max(inner[2:]))
    light = _light(patch)
    if light < MIN_LIGHT:
        return Quality(0.0, Problem.DARK)
    focus, steadiness = _sharpness(patch)
    if focus < MIN_FOCUS or steadiness < MIN_STEADINESS:
        return Quality(0.0, Problem.BLURRED)
    score = min(size / GOOD_SIZE, 1) * min(light / GOOD_LIGHT, 1) * min(steadiness / GOOD_STEADINESS, 1)
    return Quality(score, None)


def main_face(faces: Sequence[Face]) -> Face:
    """The one prominent face. Much smaller ones are people in the background."""
    if not faces:
        raise UnusableImageError(Problem.NO_FACE)
    largest, *others = sorted(faces, key=lambda face: face.box.area, reverse=True)
    if others and others[0].box.area > PROMINENT_SHARE * largest.box.area:
        raise UnusableImageError(Problem.SEVERAL_FACES)
    return largest


def _light(patch: Pixels) -> float:
    """The highlights in the strongest colour channel, which depend less on skin tone than the mean does."""
    return _quantile(np.maximum(np.maximum(patch[..., 0], patch[..., 1]), patch[..., 2]), 0.9)


def _sharpness(patch: Pixels) -> tuple[float, float]:
    """Fine detail over coarse detail: in all directions, and along the worse axis, which shows motion.

    As ratios they ignore contrast, and so skin tone. The very finest band only measures the camera's noise.
    """
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY).astype(np.float32)
    blurs = np.array([cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.8, 1.6, 3.2)])
    bands = blurs[:2] - blurs[1:]
    noise = NOISE_IN_FINE_BAND * _quantile(np.abs(grey - blurs[0]), 0.5) ** 2 * grey.size
    steadiness = min(_fine_over_coarse(np.diff(bands, axis=axis)) for axis in (1, 2))
    return _fine_over_coarse(bands, noise), steadiness


def _fine_over_coarse(bands: NDArray[np.float32], noise: float = 0) -> float:
    return math.sqrt(max(cv2.norm(bands[0]) ** 2 - noise, 0)) / (cv2.norm(bands[1]) + 1)


def _quantile(values: NDArray[np.generic], share: float) -> float:
    """Many times faster than `np.quantile` on so few values."""
    rank = int(values.size * share)
    return float(np.partition(values, rank, axis=None)[rank])
