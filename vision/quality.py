"""Whether a face is large, sharp and lit enough to judge."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.faces import Face
from vision.images import Photo
from vision.problems import Problem, UnusableImageError

MIN_SIZE = 32
PROMINENT_SHARE = 0.3  # of the largest face's area


@dataclass(frozen=True)
class Quality:
    score: float  # 0 to 1
    problem: Problem | None


def assess(photo: Photo, face: Face) -> Quality:
    x, y, width, height = face.box
    if max(width, height) < MIN_SIZE:
        return Quality(0.0, Problem.TOO_SMALL)
    patch = cv2.resize(photo.pixels()[y : y + height, x : x + width], (48, 48), interpolation=cv2.INTER_AREA)
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY).astype(np.float32)
    if np.percentile(grey, 95) < 30:
        return Quality(0.0, Problem.DARK)
    sharpness = float(cv2.Laplacian(grey, cv2.CV_32F).std() / (grey.std() + 1))
    if sharpness < 0.1:
        return Quality(0.0, Problem.BLURRED)
    return Quality(min(sharpness / 0.5, 1.0), None)


def main_face(faces: Sequence[Face]) -> Face:
    """The one prominent face. Much smaller ones are people in the background."""
    if not faces:
        raise UnusableImageError(Problem.NO_FACE)
    largest, *others = sorted(faces, key=lambda face: face.box.area, reverse=True)
    if others and others[0].box.area > PROMINENT_SHARE * largest.box.area:
        raise UnusableImageError(Problem.SEVERAL_FACES)
    return largest
