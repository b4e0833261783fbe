"""Fit the directions that `lbph` ignores: the mean face, and how one person's histograms vary.

The faces are the Head Pose Image Database (N. Gourier, D. Hall and J. L. Crowley, Pointing 2004) and the ORL
Database of Faces (Olivetti Research Laboratory, Cambridge). With only one room's faces, strangers from any
other room would all look alike. Each person's own mean is taken out first, so no direction stands for anyone.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.utils.extmath import randomized_svd

from research.evaluation.datasets import Layout, Shot, open_dataset
from research.evaluation.progress import tracked
from research.fitting.haar_examples import LabelledFace, disguised, labelled_faces
from vision.detectors.haar import CROP_SIZE, HaarDetector
from vision.detectors.haar.alignment import CROP_SPAN
from vision.detectors.haar.shape import ShapeModel
from vision.methods.base import Array
from vision.methods.binary_patterns import MIRROR_ORDER, histograms

PAIRS = 32  # of directions: one that a mirror leaves alone and one that it negates

ByPerson = dict[int, list[Array]]


def disguised_features(faces: list[LabelledFace], model: ShapeModel) -> ByPerson:
    random = np.random.default_rng(0)
    features = defaultdict(list)
    for face in tracked(faces, "Reading Head Pose"):
        example = disguised(face, random, hide=False)
        assert example.truth is not None
        shape, _ = model.refine(example.pyramid, example.truth)
        features[face.person].append(histograms(example.pyramid.cut(shape.frame, CROP_SPAN, CROP_SIZE)))
    return features


def plain_features(shots: list[Shot], detector: HaarDetector) -> ByPerson:
    features = defaultdict(list)
    for shot in tracked(shots, "Reading ORL"):
        photo = shot.photo()
        for face in detector.detect(photo)[:1]:
            features[shot.person].append(histograms(detector.align(photo, face)))
    return features


def fit(*rooms: ByPerson) -> Array:
    """Symmetric and antisymmetric directions are fitted apart, so removing them commutes with mirroring."""
    rows = np.vstack([_without_identity(room) for room in rooms])
    halves = rows + rows[:, MIRROR_ORDER], rows - rows[:, MIRROR_ORDER]
    return np.vstack([randomized_svd(half, PAIRS, random_state=0)[2] for half in halves])


def _without_identity(room: ByPerson) -> Array:
    mean = np.vstack(list(room.values())).mean(axis=0)
    return np.vstack([features - np.mean(features, axis=0) + mean for features in room.values()])


def write(faces: Path, models: Path, output: Path) -> None:
    head_pose = disguised_features(labelled_faces(faces / "headpose", models), ShapeModel.load())
    orl = plain_features(open_dataset(faces / "orl", Layout.ORL).shots, HaarDetector())
    np.save(output, fit(head_pose, orl).astype(np.float16))
