"""The step that Gunawan and Prasetyo leave for later: a support vector machine on the projections."""

import numpy as np
from numpy.typing import NDArray

from vision.methods.base import Array, Arrays
from vision.methods.eigenfaces import Eigenfaces, Reading

SCALE = 4000  # about the distance between two faces; the solver wants values near one
PENALTY = 10.0
MAX_RIVALS = 150  # the other people's images that each machine learns from: only near ones can matter


class EigenfacesSvm(Eigenfaces):
    """One linear machine for each person and view, against the rest."""

    name = "eigenfaces-svm"

    def fit_view(self, images: Array, owners: Array) -> Arrays:
        arrays = super().fit_view(images, owners)
        points = arrays["projections"] / SCALE
        classes = np.unique(owners)
        planes = np.zeros((len(classes), points.shape[1] + 1), np.float32)
        if len(classes) > 1 and points.size:
            planes[:] = [_separate(points, owners == owner) for owner in classes]
        return arrays | {"classes": classes, "planes": planes}

    def judge(self, reading: Reading) -> NDArray[np.float32]:
        scores = np.full(len(reading.distances), -np.inf)
        point = np.append(reading.projection / SCALE, 1)
        scores[reading.arrays["classes"]] = reading.arrays["planes"] @ point
        return self.reranked(reading.distances, scores)


def _separate(points: Array, own: Array) -> Array:
    """The weights and intercept of the plane between one person's points and their nearest rivals."""
    from sklearn.svm import SVC

    others = points[~own]
    rivals = others[np.argsort(np.square(others - points[own].mean(axis=0)).sum(axis=1))[:MAX_RIVALS]]
    labels = np.arange(own.sum() + len(rivals)) < own.sum()
    machine = SVC(kernel="linear", C=PENALTY).fit(np.vstack([points[own], rivals]), labels)
    return np.append(machine.coef_, machine.intercept_)
