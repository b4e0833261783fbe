"""SFace embeddings, one pooled template for each person, and cosine distance about the gallery's centre.

People who share a camera, an age or an ancestry share part of their embeddings, which draws strangers nearer.
Measuring from the gallery's own centre removes that part, so that one threshold suits different sites.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.faces import Detector
from vision.images import Pixels
from vision.methods.base import Array, Gallery, Method, Sample, SamplesByPerson
from vision.networks.sface import DIMENSIONS, SFaceNetwork

CENTRE_PRIOR = 20  # with this many people, half of their mean is removed: the mean of a few is mostly noise
TYPICAL_LIKENESS = 0.09  # the mean cosine between strangers


class SFace(Method):
    name = "sface"
    incremental = True

    def __init__(self, detector: Detector, models_dir: Path) -> None:
        super().__init__(detector)
        self._network = SFaceNetwork(models_dir)

    def extract(self, aligned: Pixels) -> Array:
        return self._network.embed(aligned)

    def fit(self, samples: SamplesByPerson) -> Gallery:
        return _gallery(*_templates(samples))

    def update(self, gallery: Gallery, changed: SamplesByPerson) -> Gallery:
        kept = ~np.isin(gallery.people, list(changed))
        people, templates = _templates(changed)
        return _gallery(
            np.concatenate([gallery.people[kept], people]),
            np.concatenate([gallery.arrays["templates"][kept], templates]),
        )

    def distances(self, gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
        return self.pooled_distances(gallery, [probe])

    def pooled_distances(self, gallery: Gallery, probes: Sequence[Sample]) -> NDArray[np.float32]:
        centre = gallery.arrays["centre"]
        # This averages the frames' distances. Normalising the mean again would bring strangers nearer.
        direction = sum(_unit(probe.feature - centre) for probe in probes) / len(probes)
        cosines = (gallery.arrays["templates"] @ direction - centre @ direction) / gallery.arrays["lengths"]
        # Centring alone would stretch distances as people are added. This keeps the plain cosine's scale.
        scale = 1 - TYPICAL_LIKENESS * (1 - (1 - _trust(len(cosines))) ** 2)
        return np.maximum((1 - cosines) * scale, 0)


def _pooled(samples: Sequence[Sample]) -> Array:
    return _unit(np.array([sample.feature for sample in samples], np.float32).sum(axis=0))


def _templates(samples: SamplesByPerson) -> tuple[Array, Array]:
    people = [person for person in samples if samples[person]]
    templates = np.array([_pooled(samples[person]) for person in people], np.float32)
    return np.array(people, np.int64), templates.reshape(-1, DIMENSIONS)


def _gallery(people: Array, templates: Array) -> Gallery:
    centre = np.full(len(people), _trust(len(people)) / max(len(people), 1), np.float32) @ templates
    lengths = np.sqrt(1 - 2 * (templates @ centre) + centre @ centre)  # of each template less the centre
    return Gallery(people, {"templates": templates, "centre": centre, "lengths": lengths})


def _trust(people: int) -> float:
    """The share of the gallery's mean that is subtracted: 0.2 for 5 people, 0.5 for 20, 0.98 for 1,000."""
    return people / (people + CENTRE_PRIOR)


def _unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)
