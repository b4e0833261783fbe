"""SFace embeddings, one pooled template for each person, and cosine distance."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.detectors.yunet import YuNetDetector
from vision.images import Pixels
from vision.methods.base import Array, Gallery, Method, Sample, SamplesByPerson
from vision.networks.sface import DIMENSIONS, SFaceNetwork


class SFace(Method):
    name = "sface"
    incremental = True

    def __init__(self, models_dir: Path) -> None:
        super().__init__(YuNetDetector(models_dir))
        self._network = SFaceNetwork(models_dir)

    def extract(self, aligned: Pixels) -> Array:
        return self._network.embed(aligned)

    def fit(self, samples: SamplesByPerson) -> Gallery:
        people = [person for person in samples if samples[person]]
        templates = np.zeros((len(people), DIMENSIONS), np.float32)
        for row, person in enumerate(people):
            templates[row] = np.mean([sample.feature for sample in samples[person]], axis=0)
        templates /= np.linalg.norm(templates, axis=1, keepdims=True)
        return Gallery(np.array(people, np.int64), {"templates": templates})

    def distances(self, gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
        return np.maximum(1 - gallery.arrays["templates"] @ probe.feature, 0)

    def update(self, gallery: Gallery, changed: SamplesByPerson) -> Gallery:
        kept = ~np.isin(gallery.people, list(changed))
        new = self.fit(changed)
        templates = np.concatenate([gallery.arrays["templates"][kept], new.arrays["templates"]])
        return Gallery(np.concatenate([gallery.people[kept], new.people]), {"templates": templates})
