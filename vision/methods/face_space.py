"""Principal components of face images. Equations are those of Gunawan and Prasetyo, section III."""

from typing import NamedTuple

import numpy as np

from vision.methods.base import Array

NEGLIGIBLE = 1e-6  # of the largest eigenvalue: below this is rounding error, not a direction
IMAGES_PER_COMPONENT = 5  # with `max_components`, a random sample of this many per component is used
BATCH = 256  # images widened to floats at a time


class FaceSpace(NamedTuple):
    mean: Array  # the mean face
    eigenfaces: Array  # one in each row, of length one, the strongest first

    @classmethod
    def fit(cls, images: Array, max_components: int | None = None) -> "FaceSpace":
        """`images` has the M flattened images (equations 1 to 3) as its rows."""
        if max_components and len(images) > (limit := max_components * IMAGES_PER_COMPONENT):
            images = images[np.random.default_rng(0).choice(len(images), limit, replace=False)]
        mean = images.mean(axis=0, dtype=np.float32)  # equation 4
        centred = images - mean  # equation 5
        # The M x M matrix has the covariance's eigenvalues, and its eigenvectors mix images into eigenfaces.
        values, mixtures = np.linalg.eigh((centred @ centred.T).astype(np.float64))
        kept = np.flatnonzero(values > max(NEGLIGIBLE * values[-1], 1))[::-1][:max_components]
        return cls(mean, (mixtures[:, kept] / np.sqrt(values[kept])).T.astype(np.float32) @ centred)

    def project(self, images: Array) -> Array:
        """Equations 6 and 7, for one image or for rows of them."""
        if images.ndim > 1 and len(images) > BATCH:
            return np.vstack([self.project(images[at : at + BATCH]) for at in range(0, len(images), BATCH)])
        return (images - self.mean) @ self.eigenfaces.T

    def reconstruct(self, projection: Array) -> Array:
        return self.mean + projection @ self.eigenfaces
