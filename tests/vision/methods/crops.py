"""Aligned crops for the tests of the Haar methods."""

from functools import cache

import cv2
import numpy as np

from vision.faces import View
from vision.images import decode
from vision.methods import OFFLINE_METHOD, load_method
from vision.methods.base import Sample


@cache
def aligned(path):
    detector, photo = load_method(OFFLINE_METHOD).detector, decode(path.read_bytes())
    return detector.align(photo, detector.detect(photo)[0])


def sample_of(method, crop, yaw=0.0):
    return Sample(method.extract(crop), yaw, View.at(yaw))


def retaken(crop, seed):
    """The same face, a little moved and noisy."""
    random = np.random.default_rng(seed)
    shift = np.column_stack([np.eye(2), random.integers(-1, 2, 2)])
    moved = cv2.warpAffine(crop, shift, crop.shape, borderMode=cv2.BORDER_REPLICATE)
    return (moved + random.normal(0, 0.4, crop.shape)).round().clip(0, 255).astype(np.uint8)


def pattern(person, shot=0):
    """A made-up 100x100 image: a smooth pattern for the person, and a fainter one for the shot."""
    own, extra = (
        np.random.default_rng(seed).normal(0, 1, (12, 12)) for seed in ([person], [person, shot, 1])
    )
    return cv2.resize(128 + 40 * own + 15 * extra, (100, 100)).clip(0, 255).astype(np.uint8)


def pattern_samples(method, people, shots):
    return {person: [sample_of(method, pattern(person, shot)) for shot in range(shots)] for person in people}
