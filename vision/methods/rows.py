"""Galleries that hold several rows for each person, where a person is as close as their closest row."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vision.methods.base import Array, Arrays, Gallery, Method, Sample, SamplesByPerson


def enrolled(samples: SamplesByPerson) -> NDArray[np.int64]:
    return np.array(sorted(person for person in samples if samples[person]), np.int64)


def smallest_by_owner(values: Array, owners: Array, people: int) -> NDArray[np.float32]:
    """`owners` are indexes into the gallery's people. Someone with no row is infinitely far."""
    smallest = np.full(people, np.inf, np.float32)
    np.minimum.at(smallest, owners, values.astype(np.float32))
    return smallest


class RowMethod(Method):
    """Each person's rows depend on nobody else's, so one person changes without retraining the rest."""

    incremental = True

    @abstractmethod
    def rows_of(self, samples: Sequence[Sample]) -> Arrays:
        """One person's part of the gallery: arrays of equal length."""

    def fit(self, samples: SamplesByPerson) -> Gallery:
        return self.update(Gallery(np.empty(0, np.int64), {}), samples)

    def update(self, gallery: Gallery, changed: SamplesByPerson) -> Gallery:
        parts = {int(person): self.rows_of(changed[person]) for person in enrolled(changed)}
        if gallery.people.size:
            bounds = np.searchsorted(gallery.arrays["owners"], np.arange(len(gallery.people) + 1))
            kept = {name: array for name, array in gallery.arrays.items() if name != "owners"}
            for person, start, end in zip(gallery.people.tolist(), bounds[:-1], bounds[1:], strict=True):
                if person not in changed:
                    parts[person] = {name: array[start:end] for name, array in kept.items()}
        people = sorted(parts)
        if not people:
            return Gallery(np.empty(0, np.int64), {})
        arrays = {name: np.concatenate([parts[p][name] for p in people]) for name in parts[people[0]]}
        counts = [len(next(iter(parts[person].values()))) for person in people]
        arrays["owners"] = np.repeat(np.arange(len(people)), counts)
        return Gallery(np.array(people, np.int64), arrays)
