"""Classifiers for the second paper's experiments, which precompute what all shuffles share.

Each is given versions of one list of images, such as rotated or scaled ones. It trains on the first version.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from research.evaluation.progress import spread
from vision.detectors.haar import CROP_SIZE
from vision.images import Photo, Pixels
from vision.methods.base import Array, Method, Sample
from vision.methods.face_space import FaceSpace
from vision.methods.fisherfaces import discriminants
from vision.methods.histogram import peak_correlations
from vision.pipeline import sample_face

Versions = Sequence[Sequence[Pixels]]
# From the training images' and the probes' indexes to the person named, by version and probe.
Classifier = Callable[[Array, Array], Array]
NOBODY = -1


def by_histogram(method: Method, versions: Versions, people: Array) -> Classifier:
    histograms = np.array([[method.extract(image) for image in images] for images in versions])
    peaks = [[peak_correlations(histograms[0], query) for query in queries] for queries in histograms]
    return _nearest(-np.array(peaks), people)


def by_eigenfaces(method: Method, versions: Versions, people: Array) -> Classifier:
    """With all components, a probe's distance from face space is the same for every training image. So the
    nearest projection is the nearest image, and one Gram matrix answers every shuffle.
    """
    points = _coordinates(method, versions)
    return _nearest(_squared_distances(points, points[0]), people)


def by_fisherfaces(method: Method, versions: Versions, people: Array) -> Classifier:
    points = _coordinates(method, versions)

    def classify(training: Array, probes: Array) -> Array:
        space = FaceSpace.fit(points[0, training])
        directions = space.eigenfaces.T @ discriminants(space.project(points[0, training]), people[training])
        apart = _squared_distances(points[:, probes] @ directions, points[0, training] @ directions)
        return people[training][apart.argmin(axis=-1)]

    return classify


def by_serving_code(method: Method, versions: Versions, people: Array) -> Classifier:
    """Any other method, with its own detector. An image in which it finds no face is answered wrongly."""
    samples = [spread(lambda image: _sample(method, image), images, "Detecting") for images in versions]

    def classify(training: Array, probes: Array) -> Array:
        enrolled = defaultdict(list)
        for index in training:
            if sample := samples[0][index]:
                enrolled[int(people[index])].append(sample)
        gallery = method.fit(enrolled)

        def name(sample: Sample | None) -> int:
            return (
                gallery.people[method.distances(gallery, sample).argmin()] if sample and enrolled else NOBODY
            )

        return np.array([[name(version[index]) for index in probes] for version in samples])

    return classify


ON_WHOLE_IMAGES = {"histogram": by_histogram, "eigenfaces": by_eigenfaces, "fisherfaces": by_fisherfaces}


def whole_image_feature(method: Method, image: Pixels) -> Array:
    return method.extract(np.asarray(cv2.resize(image, (CROP_SIZE, CROP_SIZE), interpolation=cv2.INTER_AREA)))


def _coordinates(method: Method, versions: Versions) -> Array:
    """Every image in the face space of the whole first version, which holds every shuffle's own space."""
    features = np.array([[whole_image_feature(method, image) for image in images] for images in versions])
    space = FaceSpace.fit(features[0])
    return np.array([space.project(version) for version in features])


def _squared_distances(probes: Array, known: Array) -> Array:
    """Squared distances without the probe's own squared norm, which does not change who is nearest."""
    return np.square(known).sum(axis=1) - 2 * probes @ known.T


def _nearest(distances: Array, people: Array) -> Classifier:
    return lambda training, probes: people[training][distances[:, probes][..., training].argmin(axis=-1)]


def _sample(method: Method, image: Pixels) -> Sample | None:
    photo = Photo(np.dstack([image] * 3))
    faces = method.detector.detect(photo)
    return sample_face(method, photo, faces[0]) if faces else None
