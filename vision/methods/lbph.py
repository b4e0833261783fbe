"""Local-binary-pattern histograms: the method that needs no model file.

`lbph.npy` holds the directions in which one person's histograms vary with pose, light and camera. It comes
from `scripts/fit_lbph_nuisance.py`, fitted on the Head Pose Image Database (N. Gourier, D. Hall and
J. L. Crowley, Pointing 2004) and the ORL Database of Faces (Olivetti Research Laboratory, Cambridge).
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.faces import Detector
from vision.images import Pixels
from vision.methods.base import Array, Arrays, Gallery, Sample
from vision.methods.binary_patterns import MIRROR_ORDER, histograms, with_unit_cells
from vision.methods.rows import RowMethod, smallest_by_owner

NUISANCE = Path(__file__).with_name("lbph.npy")
POSE_STEP = 15  # degrees; captures of one pose share a template
POSE_REACH = 20  # degrees beyond a person's nearest pose within which templates are compared
RIVALS = 10
USUAL_RIVAL, USUAL_WEIGHT = 0.1, 3  # stands in for rivals in a small gallery
CHUNK = 64  # templates widened to floats at a time, so that they stay in the processor's cache


class Lbph(RowMethod):
    name = "lbph"
    feature_format = 2

    def __init__(self, detector: Detector, nuisance: Array | None = None) -> None:
        super().__init__(detector)
        self._nuisance = (np.load(NUISANCE) if nuisance is None else nuisance).astype(np.float32)

    def extract(self, aligned: Pixels) -> Array:
        """What is left of the histograms without what all faces share and what one face varies by."""
        feature = histograms(aligned)
        return with_unit_cells(feature - self._nuisance @ feature @ self._nuisance).astype(np.float16)

    def rows_of(self, samples: Sequence[Sample]) -> Arrays:
        by_pose = defaultdict(list)
        for sample in samples:
            by_pose[round(sample.yaw / POSE_STEP)].append(sample)
        poses = [by_pose[pose] for pose in sorted(by_pose)]
        sums = np.array([np.sum([s.feature for s in pose], axis=0, dtype=np.float32) for pose in poses])
        templates = np.rint(sums * (127 / np.abs(sums).max(axis=1, keepdims=True).clip(1e-9)))
        return {
            "templates": templates.astype(np.int8),
            "lengths": np.linalg.norm(templates, axis=1).clip(1),
            "yaws": np.array([sum(s.yaw for s in pose) / len(pose) for pose in poses], np.float32),
        }

    def distances(self, gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
        """One less the cosine's lead over the rivals', so a face that resembles everyone is near nobody."""
        if not gallery.people.size:
            return np.empty(0, np.float32)
        similarities = _similarities(gallery, probe)
        rivals = np.sort(similarities)[-2 : -2 - RIVALS : -1]
        usual = (float(rivals.sum()) + USUAL_RIVAL * USUAL_WEIGHT) / (len(rivals) + USUAL_WEIGHT)
        return np.maximum(1 - similarities + usual, 0)


def _similarities(gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
    """Each person's best cosine with the face or its mirror image, among their poses turned about as far."""
    templates, owners, people = gallery.arrays["templates"], gallery.arrays["owners"], len(gallery.people)
    gaps = np.abs(np.abs(gallery.arrays["yaws"]) - abs(probe.yaw))
    rows = np.flatnonzero(gaps <= smallest_by_owner(gaps, owners, people)[owners] + POSE_REACH)
    feature = probe.feature.astype(np.float32)
    mirror = feature[MIRROR_ORDER]
    chunks = (templates[rows[at : at + CHUNK]].astype(np.float32) for at in range(0, len(rows), CHUNK))
    products = np.concatenate([np.maximum(chunk @ feature, chunk @ mirror) for chunk in chunks])
    return -smallest_by_owner(-products / gallery.arrays["lengths"][rows], owners[rows], people)
