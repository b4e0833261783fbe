"""The second paper's baseline: principal components, then linear discriminants, in one space."""

import numpy as np
from numpy.typing import NDArray

from vision.methods.base import Array, Arrays, CannotTrainError
from vision.methods.eigenfaces import Eigenfaces, Reading
from vision.methods.rows import smallest_by_owner

SHRINKAGE = 0.1  # regularises the within-class scatter, as a share of its mean variance


def discriminants(projections: Array, owners: Array, shrinkage: float = SHRINKAGE) -> Array:
    """The linear discriminants as columns, scaled to unit variance within a person.

    With M images of c people it uses the first M - c components, the rank of the within-class scatter.
    """
    _, labels, counts = np.unique(owners, return_inverse=True, return_counts=True)
    if counts.max() < 2:
        raise CannotTrainError("Fisherfaces cannot be trained with one image per person.")
    points = projections[:, : len(labels) - len(counts)].astype(np.float64)
    size = points.shape[1]
    means = np.zeros((len(counts), size))
    np.add.at(means, labels, points / counts[labels, None])
    within = (points - means[labels]).T @ (points - means[labels]) / len(points)
    ridge = max(shrinkage * np.trace(within) / max(size, 1), 1e-6)
    whitening = np.linalg.inv(np.linalg.cholesky(within + ridge * np.eye(size))).T
    between = (means - points.mean(axis=0)) @ whitening * np.sqrt(counts)[:, None]
    directions = np.linalg.svd(between, full_matrices=False)[2][: len(counts) - 1]
    return np.pad(whitening @ directions.T, [(0, projections.shape[1] - size), (0, 0)]).astype(np.float32)


class Fisherfaces(Eigenfaces):
    name = "fisherfaces"
    by_view = False

    def fit_view(self, images: Array, owners: Array) -> Arrays:
        arrays = super().fit_view(images, owners)
        directions = discriminants(arrays["projections"], owners)
        return arrays | {"directions": directions, "points": arrays["projections"] @ directions}

    def judge(self, reading: Reading) -> NDArray[np.float32]:
        arrays = reading.arrays
        apart = np.linalg.norm(arrays["points"] - reading.projection @ arrays["directions"], axis=1)
        nearest = smallest_by_owner(apart, arrays["owners"], len(reading.distances))
        return self.reranked(reading.distances, -np.log(nearest + 1e-3))
