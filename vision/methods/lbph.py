"""A grid of local-binary-pattern histograms: the method that needs no model file."""

import numpy as np
from numpy.typing import NDArray

from vision.images import Pixels
from vision.methods.base import Array, Gallery, Method, Sample, SamplesByPerson

NEIGHBOURS = ((-2, -2), (-2, 0), (-2, 2), (0, 2), (2, 2), (2, 0), (2, -2), (0, -2))
_cells = np.arange(96) // 16
CELLS = _cells[:, None] * 6 + _cells


class Lbph(Method):
    name = "lbph"

    def extract(self, aligned: Pixels) -> Array:
        centre = aligned[2:98, 2:98]
        codes = sum(
            (aligned[2 + y : 98 + y, 2 + x : 98 + x] > centre) << bit for bit, (y, x) in enumerate(NEIGHBOURS)
        )
        counts = np.bincount((CELLS * 256 + codes).ravel(), minlength=36 * 256)
        return np.sqrt(counts / counts.sum()).astype(np.float32)

    def fit(self, samples: SamplesByPerson) -> Gallery:
        people = sorted(person for person in samples if samples[person])
        features = [sample.feature for person in people for sample in samples[person]]
        owners = [row for row, person in enumerate(people) for _ in samples[person]]
        arrays = {
            "features": np.array(features, np.float32).reshape(-1, 36 * 256),
            "owners": np.array(owners, int),
        }
        return Gallery(np.array(people, np.int64), arrays)

    def distances(self, gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
        nearest = np.full(len(gallery.people), np.inf, np.float32)
        np.minimum.at(nearest, gallery.arrays["owners"], 1 - gallery.arrays["features"] @ probe.feature)
        return nearest
