"""The one interface of every method: extract a feature, fit a gallery, give each person's distance."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from vision.faces import Detector, View
from vision.images import Pixels

Array = NDArray[Any]
Arrays = dict[str, Array]


class CannotTrainError(ValueError):
    """These samples are too few for this method."""


@dataclass(frozen=True, eq=False)
class Sample:
    """One face as a method sees it. This is what a site stores for each capture."""

    feature: Array
    yaw: float
    view: View
    quality: float = 1.0  # 0 to 1


SamplesByPerson = Mapping[int, Sequence[Sample]]


@dataclass(frozen=True, eq=False)
class Gallery:
    """A trained model. It is plain arrays, so it is stored without pickle, and it is never changed."""

    people: NDArray[np.int64]
    arrays: Arrays


class Method(ABC):
    """Safe to share between threads."""

    name: ClassVar[str]
    feature_format: ClassVar[int] = 1  # raise it when stored features no longer fit the code
    incremental: ClassVar[bool] = False  # whether `update` works

    def __init__(self, detector: Detector) -> None:
        self.detector = detector

    @abstractmethod
    def extract(self, aligned: Pixels) -> Array:
        """The feature of a face that `self.detector` aligned."""

    @abstractmethod
    def fit(self, samples: SamplesByPerson) -> Gallery:
        """Train on everyone. Nobody at all gives an empty gallery."""

    @abstractmethod
    def distances(self, gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
        """The distance to each of `gallery.people`. Lower is closer; infinity is "cannot compare"."""

    def pooled_distances(self, gallery: Gallery, probes: Sequence[Sample]) -> NDArray[np.float32]:
        """The distances to one face seen in several frames: the mean over those that can be compared."""
        distances = np.array([self.distances(gallery, probe) for probe in probes])
        compared = np.isfinite(distances)
        mean = distances.sum(axis=0, where=compared) / np.maximum(compared.sum(axis=0), 1)
        return np.where(compared.any(axis=0), mean, np.inf).astype(np.float32)

    def update(self, gallery: Gallery, changed: SamplesByPerson) -> Gallery:
        """Replace these people's entries; a person with no samples is removed without trace."""
        raise NotImplementedError
