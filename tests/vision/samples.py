"""Samples for the tests of decisions: real ones, and made-up embeddings with a chosen likeness."""

from functools import cache

import numpy as np

from tests.faces import MODELS_DIR
from vision.faces import View
from vision.images import decode
from vision.methods import load_method
from vision.methods.base import Sample
from vision.pipeline import enroll_photo


def method(name="sface"):
    return load_method(name, MODELS_DIR)


def photo(path):
    return decode(path.read_bytes())


@cache
def sample_of(path, name="sface"):
    return enroll_photo(method(name), photo(path)).sample


def blend(*seeds):
    """An embedding equally like each of these made-up people."""
    feature = sum(np.random.default_rng(seed).standard_normal(128, np.float32) for seed in seeds)
    return Sample(feature / np.linalg.norm(feature), 0.0, View.FRONT)


def made_up_gallery(people):
    return method().fit({person: [blend(person)] for person in people})
