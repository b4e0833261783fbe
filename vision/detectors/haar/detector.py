"""Faces from the three views' hits: each hit is refined and checked, and overlapping ones are merged."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.detectors.haar.alignment import cut_face
from vision.detectors.haar.cascades import Hit, scan, scan_leaning, second_look, smallest_face
from vision.detectors.haar.pyramid import Pyramid
from vision.detectors.haar.shape import SPANS, Shape, ShapeModel, mean_shape
from vision.faces import Box, Face, Region, Search, Survey, View
from vision.images import Photo, Pixels

FACE_PIXELS = 48  # across the smallest face, for refining it
BOX_WIDTH, BOX_HEIGHT, BOX_RISE = 2.1, 2.8, 0.1  # in the shape's units
SAME_SHAPE = 0.25  # two hits are one face if their landmarks differ by less, in eye-to-mouth distances
SAME_PLACE = 1.5  # two different faces cannot have their centres closer than this
VOTE_WEIGHT = 2.0
HOPELESS_SCORE, MIN_SCORE, SURE_SCORE = -1.0, 4.0, 7.0
TIGHT_CROPS = (1.1, 1.45)  # a face's box as a multiple of a tightly cut image
LEANS = (-25, 25)  # degrees; tried when no upright face is found


class Finding(NamedTuple):
    shape: Shape
    likeness: float
    votes: int

    @property
    def score(self) -> float:
        return self.likeness + VOTE_WEIGHT * math.log(self.votes)


class HaarDetector:
    name = "haar"

    def __init__(self, model: ShapeModel | None = None, parallel: bool = True) -> None:
        self._model = model or ShapeModel.load()
        self._parallel = parallel

    def hits(self, photo: Photo, search: Search = Search.ALL) -> list[Hit]:
        """What each view found, before any check or merging."""
        return scan(_pyramid(photo, search), search, self._parallel)

    def detect(self, photo: Photo, search: Search = Search.ALL) -> list[Face]:
        pyramid = _pyramid(photo, search)
        hits = scan(pyramid, search, self._parallel)
        findings = self._merge(pyramid, hits)
        if search is Search.ALL and not any(finding.score > SURE_SCORE for finding in findings):
            hits += [hit for lean in LEANS for hit in scan_leaning(pyramid, lean, self._parallel)]
            findings = self._merge(pyramid, hits + _tight_crops(photo))
        faces = [_face(photo, finding) for finding in findings]
        return sorted((face for face in faces if face.box.area), key=lambda face: -face.box.area)

    def survey(self, photo: Photo) -> Survey:
        """Never reports a blank photo, because the cascades do not respond to a face on its side."""
        return Survey(self.detect(photo))

    def scan(self, photo: Photo, regions: Sequence[Region]) -> list[Face]:
        """The cascades have no cheap first pass, so this is a full detection."""
        return self.detect(photo)

    def refine(self, photo: Photo, rough: Face) -> Face | None:
        return rough

    def align(self, photo: Photo, face: Face) -> Pixels:
        """100x100 and grey, not yet equalised."""
        return cut_face(photo, Shape(face.points, face.yaw))

    def _merge(self, pyramid: Pyramid, hits: list[Hit]) -> list[Finding]:
        """Non-maximum suppression: averages the hits whose landmarks agree, and drops those that overlap."""
        waiting = [Finding(*self._model.refine(pyramid, Shape.from_hit(hit)), hit.votes) for hit in hits]
        waiting.sort(key=lambda finding: -finding.score)
        found = []
        while waiting:
            agreeing = [other for other in waiting if _agree(waiting[0].shape, other.shape)]
            waiting = [other for other in waiting if other not in agreeing]
            shape = mean_shape([finding.shape for finding in agreeing])
            votes = sum(finding.votes for finding in agreeing)
            merged = Finding(*self._model.step(pyramid, shape, len(SPANS) - 1), votes)
            if HOPELESS_SCORE < merged.score < SURE_SCORE:
                merged = _looked_at_again(pyramid, merged)
            if merged.score > MIN_SCORE:
                found.append(merged._replace(shape=self._model.with_even_yaw(pyramid, merged.shape)))
                waiting = [other for other in waiting if not _collide(merged.shape, other.shape)]
        # When a sure face is present, a doubtful one is nearly always a necktie or a hand.
        found.sort(key=lambda finding: -finding.score)
        return [finding for finding in found if finding.score > SURE_SCORE] or found[:1]


def _pyramid(photo: Photo, search: Search) -> Pyramid:
    return Pyramid(photo, FACE_PIXELS / smallest_face(photo.width, photo.height, search))


def _tight_crops(photo: Photo) -> list[Hit]:
    """Guesses at a face that overflows the image, which no cascade would find."""
    sides = [round(min(photo.width, photo.height) * share) for share in TIGHT_CROPS]
    boxes = [Box((photo.width - side) // 2, (photo.height - side) // 2, side, side) for side in sides]
    return [Hit(box, view, 1) for box in boxes for view in View]


def _looked_at_again(pyramid: Pyramid, finding: Finding) -> Finding:
    view = View.at(finding.shape.yaw) if finding.shape.is_side else View.FRONT
    return finding._replace(votes=finding.votes + second_look(pyramid, finding.shape.frame, view))


def _agree(one: Shape, other: Shape) -> bool:
    reach = SAME_SHAPE * abs(one.frame.unit)
    return _collide(one, other) and bool(np.abs(one.points - other.points).mean() < reach)


def _collide(one: Shape, other: Shape) -> bool:
    reach = SAME_PLACE * max(abs(one.frame.unit), abs(other.frame.unit))
    return abs(one.frame.centre - other.frame.centre) < reach


def _face(photo: Photo, finding: Finding) -> Face:
    shape = finding.shape
    centre = shape.frame.centre - BOX_RISE * 1j * shape.frame.unit
    reach = abs(shape.frame.unit) * np.array([BOX_WIDTH, BOX_HEIGHT]) / 2
    corners = np.clip(np.add([centre.real, centre.imag], [-reach, reach]), 0, (photo.width, photo.height))
    left, top, right, bottom = corners.round().astype(int).ravel().tolist()
    view = View.at(shape.yaw)
    landmarks = np.column_stack([shape.points.real, shape.points.imag]).astype(np.float32)
    confidence = 1 / (1 + math.exp(MIN_SCORE - finding.score))
    box = Box(left, top, right - left, bottom - top)
    return Face(box, shape.yaw, view, confidence, landmarks, sure=finding.score > SURE_SCORE)
