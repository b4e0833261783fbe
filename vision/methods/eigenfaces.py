"""Gunawan and Prasetyo's method: a face space for each view, and the smallest Euclidean distance."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from vision.detectors.haar import equalise
from vision.faces import Detector, View
from vision.images import Pixels
from vision.methods.base import Array, Arrays, Gallery, Method, Sample, SamplesByPerson
from vision.methods.face_space import FaceSpace
from vision.methods.rows import enrolled, smallest_by_owner

MAX_COMPONENTS = 128  # of each live space: 5 MB
SHORTLIST = 20  # people among whom a classifier chooses
GAP_WEIGHT = 0.25  # a distance grows by this share for each unit of score behind the classifier's choice


@dataclass(frozen=True)
class Reading:
    """A probe as one face space sees it."""

    arrays: Arrays  # that space's part of the gallery
    projection: Array
    distances: NDArray[np.float32]


class Eigenfaces(Method):
    """Nearest neighbour in face space, plus the probe's distance from that space.

    `as_published` uses the paper's distance, without that term and on all components. It is not safe for a
    live site: with few images, a stranger's projection often lands beside one of them.
    """

    name = "eigenfaces"
    by_view: ClassVar[bool] = True

    def __init__(self, detector: Detector, as_published: bool = False) -> None:
        super().__init__(detector)
        self.as_published = as_published

    def extract(self, aligned: Pixels) -> Array:
        """Equation 2. Pixels stay on the scale of 0 to 255, so that the paper's thresholds mean the same."""
        return equalise(aligned).ravel()

    def fit(self, samples: SamplesByPerson) -> Gallery:
        people = enrolled(samples)
        rows = [(owner, sample) for owner, person in enumerate(people) for sample in samples[person]]
        arrays: Arrays = {}
        for view in View:
            if own := [(owner, sample.feature) for owner, sample in rows if self._view_of(sample) is view]:
                owners, images = map(np.array, zip(*own, strict=True))
                arrays |= {f"{view}.{name}": array for name, array in self.fit_view(images, owners).items()}
        return Gallery(people, arrays)

    def fit_view(self, images: Array, owners: Array) -> Arrays:
        space = FaceSpace.fit(images, None if self.as_published else MAX_COMPONENTS)
        return {**space._asdict(), "projections": space.project(images), "owners": owners}

    def distances(self, gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
        if not gallery.people.size:
            return np.empty(0, np.float32)
        views = (view_arrays(gallery, view) for view in (self._view_of(probe), *View))
        arrays = next(filter(None, views))  # another view's space, when nobody has enrolled this one
        space = FaceSpace(arrays["mean"], arrays["eigenfaces"])
        projection = space.project(probe.feature)
        squares = np.square(arrays["projections"] - projection).sum(axis=1)  # equation 8
        if not self.as_published:  # add the distance from face space
            squares += max(np.square(probe.feature - space.mean).sum() - np.square(projection).sum(), 0)
        distances = smallest_by_owner(np.sqrt(squares), arrays["owners"], len(gallery.people))  # equation 9
        return self.judge(Reading(arrays, projection, distances))

    def judge(self, reading: Reading) -> NDArray[np.float32]:
        return reading.distances

    def reranked(self, distances: NDArray[np.float32], scores: Array) -> NDArray[np.float32]:
        """Ranks the classifier's choice first, by moving the others further away.

        A classifier always picks someone. Its choice keeps its own distance, so the threshold can still
        reject it.
        """
        candidates = np.argsort(distances)[: None if self.as_published else SHORTLIST]
        chosen = candidates[scores[candidates].argmax()]
        gaps = np.abs(scores[chosen] - scores).clip(0, 1 / GAP_WEIGHT)
        return np.maximum(distances, distances[chosen] * (1 + GAP_WEIGHT * gaps)).astype(np.float32)

    def _view_of(self, sample: Sample) -> View:
        return sample.view if self.by_view else View.FRONT


def view_arrays(gallery: Gallery, view: View) -> Arrays:
    """One view's part of the gallery; empty when nobody has enrolled that view."""
    prefix = f"{view}."
    return {name.removeprefix(prefix): a for name, a in gallery.arrays.items() if name.startswith(prefix)}


def face_space(gallery: Gallery, view: View) -> FaceSpace | None:
    arrays = view_arrays(gallery, view)
    return FaceSpace(arrays["mean"], arrays["eigenfaces"]) if arrays else None
