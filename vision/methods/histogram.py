"""Demirel and Anbarjafari's method: the peak cross-correlation of two grey-level histograms."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vision.images import Pixels
from vision.methods.base import Array, Arrays, Gallery, Sample
from vision.methods.rows import RowMethod, smallest_by_owner

LEVELS = 256


def grey_histogram(grey: Pixels) -> Array:
    """Equations 1 and 2: the count of pixels at each level."""
    return np.bincount(grey.ravel(), minlength=LEVELS).astype(np.float32)


def peak_correlations(histograms: Array, query: Array) -> Array:
    """Equation 3: for each row, the peak over all 511 shifts of its normalised correlation with the query."""
    shifted = np.ascontiguousarray(sliding_window_view(np.pad(query, LEVELS - 1), LEVELS))
    peaks = (shifted @ histograms.T).max(axis=0)
    return peaks / (np.linalg.norm(histograms, axis=1) * np.linalg.norm(query))


class Histogram(RowMethod):
    name = "histogram"

    def extract(self, aligned: Pixels) -> Array:
        """The crop is not equalised, which would make every histogram flat."""
        return grey_histogram(aligned)

    def rows_of(self, samples: Sequence[Sample]) -> Arrays:
        return {"histograms": np.array([sample.feature for sample in samples])}

    def distances(self, gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
        """1 - the peak correlation."""
        if not gallery.people.size:
            return np.empty(0, np.float32)
        peaks = peak_correlations(gallery.arrays["histograms"], probe.feature)
        return smallest_by_owner((1 - peaks).clip(0), gallery.arrays["owners"], len(gallery.people))
