"""Local-binary-pattern histograms: the method that needs no model file.

`lbph.npy` holds the directions in which one person's histograms vary with pose, light and camera. It comes
from `research/fitting/fit_lbph_nuisance.py`, fitted on the Head Pose Image Database (N. Gourier, D. Hall and
J. L. Crowley, Pointing 2004) and the ORL Database of Faces (Olivetti Research Laboratory, Cambridge).
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.faces import Detector
from vision.images import Pixels
from vision.methods.base import Array, Arrays, Gallery, Sample
from vision.methods.binary_patterns import BINS, GRID, MIRROR_ORDER, histograms, with_unit_cells
from vision.methods.rows import RowMethod, smallest_by_owner

NUISANCE = Path(__file__).with_name("lbph.npy")
POSE_STEP = 15  # degrees; captures of one pose share a template
POSE_REACH = 20  # degrees beyond a person's nearest pose within which templates are compared
FACE_LIKE, UNLIKE_A_FACE = 0.42, 0.58  # a cell's norm without the nuisance directions, from 0 to 1
RIVALS = 10
USUAL_RIVAL, USUAL_WEIGHT = 0.08, 3  # a prior for the cohort's mean: three people at a similarity of 0.08
CHUNK = 64  # templates widened to floats at a time, so that they stay in the processor's cache


class Lbph(RowMethod):
    name = "lbph"
    feature_format = 3

    def __init__(self, detector: Detector, nuisance: Array | None = None) -> None:
        super().__init__(detector)
        self._nuisance = (np.load(NUISANCE) if nuisance is None else nuisance).astype(np.float32)

    def extract(self, aligned: Pixels) -> Array:
        """Nuisance projection: the histograms without the mean face and the effects of pose and light."""
        feature = histograms(aligned)
        rest = feature - self._nuisance @ feature @ self._nuisance
        return (with_unit_cells(rest) * _trust(rest)).astype(np.float16)

    def rows_of(self, samples: Sequence[Sample]) -> Arrays:
        by_pose = defaultdict(list)
        for sample in samples:
            by_pose[round(sample.yaw / POSE_STEP)].append(sample)
        poses = [by_pose[pose] for pose in sorted(by_pose)]
        means = np.array([np.mean([s.feature for s in pose], axis=0, dtype=np.float32) for pose in poses])
        steps = np.abs(means).max(axis=1).clip(1e-9) / 127
        return {
            "templates": np.rint(means / steps[:, None]).astype(np.int8),
            "steps": steps,
            "yaws": np.array([sum(s.yaw for s in pose) / len(pose) for pose in poses], np.float32),
        }

    def distances(self, gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
        """Cohort normalisation: 1 - (similarity - mean similarity of the next nearest people).

        So a face that resembles everyone is near nobody.
        """
        if not gallery.people.size:
            return np.empty(0, np.float32)
        similarities = _similarities(gallery, probe)
        rivals = np.sort(similarities)[-2 : -2 - RIVALS : -1]
        usual = (float(rivals.sum()) + USUAL_RIVAL * USUAL_WEIGHT) / (len(rivals) + USUAL_WEIGHT)
        return np.maximum(1 - similarities + usual, 0)


def _trust(rest: Array) -> Array:
    """A weight for each bin, near 0 where a cell is unlike any face: glare, blur, a mask or dark glasses.

    Without it, any two people in dark glasses would look alike.
    """
    oddness = np.linalg.norm(rest.reshape(GRID, GRID, BINS), axis=2) * GRID
    oddness = np.maximum(oddness, cv2.blur(oddness, (3, 3), borderType=cv2.BORDER_REPLICATE))
    return np.interp(oddness.ravel(), (FACE_LIKE, UNLIKE_A_FACE), (1, 0)).repeat(BINS)


def _similarities(gallery: Gallery, probe: Sample) -> NDArray[np.float32]:
    """Each person's best similarity to the face or its mirror image, among their poses of a similar yaw."""
    templates, owners, people = gallery.arrays["templates"], gallery.arrays["owners"], len(gallery.people)
    gaps = np.abs(np.abs(gallery.arrays["yaws"]) - abs(probe.yaw))
    rows = np.flatnonzero(gaps <= smallest_by_owner(gaps, owners, people)[owners] + POSE_REACH)
    feature = probe.feature.astype(np.float32)
    mirror = feature[MIRROR_ORDER]
    chunks = (templates[rows[at : at + CHUNK]].astype(np.float32) for at in range(0, len(rows), CHUNK))
    products = np.concatenate([np.maximum(chunk @ feature, chunk @ mirror) for chunk in chunks])
    return -smallest_by_owner(-products * gallery.arrays["steps"][rows], owners[rows], people)
