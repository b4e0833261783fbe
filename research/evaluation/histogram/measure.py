"""The second paper's experiments: train on a few shuffled images of each person, and probe with the rest."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from threadpoolctl import threadpool_limits

from research.evaluation.datasets import Dataset, DatasetError, Layout, Shot
from research.evaluation.histogram import pictures
from research.evaluation.histogram.classifiers import ON_WHOLE_IMAGES, Classifier, by_serving_code
from research.evaluation.progress import tracked
from vision.images import Pixels
from vision.methods.base import Array, CannotTrainError, Method

SHUFFLES = 500
DETECTED_SHUFFLES = 20  # for methods that share no work between shuffles
MAX_TRAINING = 5
ROTATIONS = (15, 30, 45, 90)
SCALES = (0.5, 0.3)
WHOLE = "whole image"
PARTS = {WHOLE: pictures.whole, "face box": pictures.face_box, "face blanked out": pictures.without_face}
PLAIN, OTHER_SERIES = "as taken", "other series"


def rotation(degrees: int) -> str:
    return f"rotated by {degrees}"


def scaling(scale: float) -> str:
    return f"scaled to {scale:.0%}"


@dataclass(frozen=True)
class Score:
    accuracy: float  # the mean over the shuffles
    spread: float  # and their standard deviation
    by_image: Array  # how often each image was named rightly when it was a probe


@dataclass(frozen=True)
class Findings:
    layout: Layout
    shots: list[Shot]
    methods: list[str]
    sizes: range
    entropy_lost: dict[float, float]
    # By method, part of the image, version of the probes and training images. Absent: cannot be trained.
    scores: dict[tuple[str, str, str, int], Score] = field(default_factory=dict)


def shuffles_for(method_name: str) -> int:
    return SHUFFLES if method_name in ON_WHOLE_IMAGES else DETECTED_SHUFFLES


def run_all(dataset: Dataset, methods: list[Method]) -> Findings:
    shots = pictures.choose(dataset)
    people = np.array([shot.person for shot in shots])
    sizes = range(1, min(MAX_TRAINING, np.bincount(people).max() - 1) + 1)
    found = Findings(dataset.layout, shots, [method.name for method in methods], sizes, {})
    for part in PARTS if dataset.layout is Layout.HEAD_POSE else [WHOLE]:
        versions = _versions(dataset, shots, PARTS[part])
        if part == WHOLE:
            found.entropy_lost.update(
                {s: _entropy_lost(versions[PLAIN], versions[scaling(s)]) for s in SCALES}
            )
        for method in methods:
            prepare = ON_WHOLE_IMAGES.get(method.name, by_serving_code)
            classify = prepare(method, list(versions.values()), people)
            for size in tracked(sizes, f"{method.name}, {part}"):
                # The matrices are small, and threads would spend longer waiting than working.
                with suppress(CannotTrainError), threadpool_limits(1):
                    scores = _score(classify, people, size, shuffles_for(method.name))
                    for version, score in zip(versions, scores, strict=True):
                        found.scores[method.name, part, version, size] = score
    return found


def splits(people: Array, size: int, count: int) -> Iterator[tuple[Array, Array]]:
    """Seeded training and probe indexes. Someone with few images always keeps one back as a probe."""
    random = np.random.default_rng(size)
    place = np.arange(len(people)) - np.searchsorted(people, people)
    trains = place < np.minimum(size, np.bincount(people)[people] - 1)
    for _ in range(count):
        order = np.lexsort((random.random(len(people)), people))
        yield order[trains], order[~trains]


def _versions(dataset: Dataset, shots: list[Shot], cut: Callable[[Shot], Pixels]) -> dict[str, list[Pixels]]:
    images = [cut(shot) for shot in shots]
    versions = {PLAIN: images}
    if cut is pictures.whole:
        versions |= {rotation(r): [pictures.rotated(image, r) for image in images] for r in ROTATIONS}
        versions |= {scaling(s): [pictures.scaled(image, s) for image in images] for s in SCALES}
    if dataset.layout is Layout.HEAD_POSE:
        again = pictures.choose(dataset, series=2)
        if [(shot.person, shot.pan) for shot in again] != [(shot.person, shot.pan) for shot in shots]:
            raise DatasetError(
                "Expected the same people and level poses in both series of the Head Pose set."
            )
        versions[OTHER_SERIES] = [cut(shot) for shot in again]
    return versions


def _score(classify: Classifier, people: Array, size: int, shuffles: int) -> list[Score]:
    """One score for each version of the probes."""
    runs = [(probes, classify(training, probes)) for training, probes in splits(people, size, shuffles)]
    probed = np.array([probes for probes, _ in runs])
    right = np.array([named for _, named in runs]).swapaxes(0, 1) == people[probed]
    times = np.bincount(probed.ravel(), minlength=len(people)).clip(1)
    return [
        Score(
            float(version.mean()),
            float(version.mean(axis=1).std()),
            np.bincount(probed.ravel(), version.ravel(), len(people)) / times,
        )
        for version in right
    ]


def _entropy_lost(before: list[Pixels], after: list[Pixels]) -> float:
    bits = sum(map(pictures.entropy, before))
    return 1 - sum(map(pictures.entropy, after)) / bits if bits else 0.0
