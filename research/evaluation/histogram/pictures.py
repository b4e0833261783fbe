"""The images of the second paper's experiments, and the changes made to them."""

from itertools import groupby, islice

import cv2
import numpy as np

from research.evaluation.datasets import Dataset, DatasetError, Layout, Shot
from research.evaluation.strict_reading import read_photo
from vision.images import Pixels
from vision.methods.histogram import grey_histogram

PANS = tuple(range(-60, 76, 15))  # the paper does not say which ten poses it took
PER_PERSON = 10
MAX_PEOPLE = 50  # of a plain folder, to finish in two minutes
MAX_SIDE = 384


def choose(dataset: Dataset, series: int = 1) -> list[Shot]:
    """Up to ten images of each person, person by person."""
    shots = dataset.shots
    if dataset.layout is Layout.HEAD_POSE:
        level = (shot for shot in shots if shot.series == series and shot.tilt == 0 and shot.pan in PANS)
        shots = sorted(level, key=lambda shot: (shot.person, shot.pan))
    people = (list(islice(own, PER_PERSON)) for _, own in groupby(shots, lambda shot: shot.person))
    usable = [own for own in people if len(own) > 1][:MAX_PEOPLE]
    if len(usable) < 2:
        raise DatasetError(f"Expected {dataset.layout.value}, with two or more images of two or more people.")
    return [shot for own in usable for shot in own]


def whole(shot: Shot) -> Pixels:
    return np.asarray(cv2.cvtColor(read_photo(shot).within(MAX_SIDE), cv2.COLOR_BGR2GRAY))


def face_box(shot: Shot) -> Pixels:
    return whole(shot)[_face_slices(shot)]


def without_face(shot: Shot) -> Pixels:
    """The face box is filled with the pixels round it in turn. One flat grey would put a spike in every
    histogram, and its height would tell the size of the face.
    """
    grey = whole(shot)
    face = np.zeros(grey.shape, bool)
    face[_face_slices(shot)] = True
    grey[face] = np.random.default_rng(0).choice(grey[~face], face.sum())
    return grey


def _face_slices(shot: Shot) -> tuple[slice, slice]:
    x, y, width, height = shot.annotated_box()
    return slice(max(y, 0), y + height), slice(max(x, 0), x + width)


def rotated(grey: Pixels, degrees: float) -> Pixels:
    """In its own frame. The empty corners mirror the image, so that no new grey level comes in."""
    height, width = grey.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    return np.asarray(cv2.warpAffine(grey, matrix, (width, height), borderMode=cv2.BORDER_REFLECT))


def scaled(grey: Pixels, scale: float) -> Pixels:
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA))


def entropy(grey: Pixels) -> float:
    """Bits per pixel."""
    shares = grey_histogram(grey) / grey.size
    return float(-np.sum(shares[shares > 0] * np.log2(shares[shares > 0])))
