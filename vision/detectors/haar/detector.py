"""Faces from the three views' hits: each hit is refined and checked, and overlapping ones are merged."""

import math
from typing import NamedTuple

import numpy as np

from vision.detectors.haar.alignment import cut_face
from vision.detectors.haar.cascades import Hit, scan, smallest_face
from vision.detectors.haar.pyramid import Pyramid
from vision.detectors.haar.shape import SPANS, Shape, ShapeModel, mean_shape
from vision.faces import Box, Face, Search, View
from vision.images import Photo, Pixels

FACE_PIXELS = 48  # across the smallest face, for refining it
BOX_WIDTH, BOX_HEIGHT, BOX_RISE = 2.1, 2.8, 0.1  # in the shape's units
FRONT_YAW = 22.5  # halfway between the paper's last front pose and its first side pose
SAME_SHAPE = 0.3  # units between the centres of two estimates of one face
SAME_PLACE = 1.5  # and within this they cannot be two faces
VOTE_WEIGHT = 1.5
MIN_SCORE = 2.0


class Finding(NamedTuple):
    shape: Shape
    score: float  # log-odds


class HaarDetector:
    name = "haar"

    def __init__(self, model: ShapeModel | None = None, parallel: bool = True) -> None:
        self._model = model or ShapeModel.load()
        self._parallel = parallel

    def hits(self, photo: Photo, search: Search = Search.ALL) -> list[Hit]:
        """What each view found, before any check or merging."""
        return scan(_pyramid(photo, search), search, self._parallel)

    def detect(self, photo: Photo, search: Search = Search.ALL) -> list[Face]:
        faces = [_face(photo, finding) for finding in self._find(photo, search) if finding.score > MIN_SCORE]
        return sorted((face for face in faces if face.box.area), key=lambda face: -face.box.area)

    def align(self, photo: Photo, face: Face) -> Pixels:
        """100x100 and grey, not yet equalised."""
        assert face.landmarks is not None
        return cut_face(photo, Shape(face.landmarks @ np.array([1, 1j]), face.yaw))

    def _find(self, photo: Photo, search: Search) -> list[Finding]:
        pyramid = _pyramid(photo, search)
        hits = scan(pyramid, search, self._parallel)
        refined = [(*self._model.refine(pyramid, Shape.from_hit(hit)), hit.votes) for hit in hits]
        refined.sort(key=lambda entry: -entry[1] - VOTE_WEIGHT * math.log(entry[2]))
        findings = []
        while refined:
            best = refined[0][0]
            agreeing = [entry for entry in refined if _apart(best, entry[0]) < SAME_SHAPE]
            refined = [entry for entry in refined if _apart(best, entry[0]) > SAME_PLACE]
            merged = mean_shape([shape for shape, _, _ in agreeing])
            shape, likeness = self._model.step(pyramid, merged, len(SPANS) - 1)
            votes = sum(votes for _, _, votes in agreeing)
            findings.append(Finding(shape, likeness + VOTE_WEIGHT * math.log(votes)))
        return findings


def _pyramid(photo: Photo, search: Search) -> Pyramid:
    return Pyramid(photo, FACE_PIXELS / smallest_face(photo.width, photo.height, search))


def _apart(one: Shape, other: Shape) -> float:
    return abs(one.frame.centre - other.frame.centre) / max(abs(one.frame.unit), abs(other.frame.unit))


def _face(photo: Photo, finding: Finding) -> Face:
    shape = finding.shape
    centre = shape.frame.centre - BOX_RISE * 1j * shape.frame.unit
    reach = abs(shape.frame.unit) * np.array([BOX_WIDTH, BOX_HEIGHT]) / 2
    corners = np.clip([centre.real, centre.imag] + np.array([-reach, reach]), 0, (photo.width, photo.height))
    left, top, right, bottom = corners.round().astype(int).ravel().tolist()
    view = View.FRONT if abs(shape.yaw) < FRONT_YAW else View.RIGHT if shape.yaw > 0 else View.LEFT
    landmarks = np.column_stack([shape.points.real, shape.points.imag]).astype(np.float32)
    confidence = 1 / (1 + math.exp(-finding.score))
    return Face(Box(left, top, right - left, bottom - top), shape.yaw, view, confidence, landmarks)
