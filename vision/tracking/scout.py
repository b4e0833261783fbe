"""Where a frame is worth searching: round the faces that are being followed, and wherever it changed."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.faces import Box, Detector, Face, Region
from vision.images import Photo, Pixels

CHANGE_SCALE = 1 / 8  # averaging so many pixels removes a camera's noise
CHANGE = 10  # of 255
FINE_SECONDS = 0.95  # between searches for small faces, which cost six times as much as others
FINE, QUICK = 20, 48  # the smallest face that each search looks for, in pixels
FOLLOWED_SPAN = 2.4  # times a face's size
FOLLOWED_SMALLEST = 1 / 2.2  # of its size
LIKELY = 0.5  # a weaker hit is checked only by the search for small faces


class Area(NamedTuple):
    """The part of the picture in which a face's centre must lie, in shares of its width and height."""

    x: float = 0
    y: float = 0
    width: float = 1
    height: float = 1

    def within(self, photo: Photo) -> Box:
        return Box(
            *(round(share * side) for share, side in zip(self, 2 * (photo.width, photo.height), strict=True))
        )


class Scout:
    def __init__(self) -> None:
        # The reference for frame differencing. A pixel is updated only when it has changed, so slow movement
        # adds up.
        self._searched: Pixels | None = None
        self._changed: Pixels = np.zeros((1, 1), np.uint8)
        self._unsearched: Pixels = self._changed  # what has changed since the last search for small faces
        self._fine_time = -np.inf

    def find(
        self, detector: Detector, photo: Photo, time: float, area: Area, followed: Sequence[Box]
    ) -> list[Face]:
        """Rough faces in the parts of the area that changed. `followed` is where faces are expected."""
        self._compare(photo, area.within(photo))
        regions = [_round(box) for box in followed if self.changed(box.grown(FOLLOWED_SPAN))]
        fine = time - self._fine_time >= FINE_SECONDS and self._unsearched.any()
        if fine:
            regions += _covering(self._unsearched, photo, FINE)
            self._fine_time, self._unsearched = time, np.zeros_like(self._changed)
        else:
            regions += _covering(self._changed, photo, QUICK)
        faces = detector.scan(photo, regions) if regions else []
        return [face for face in faces if fine or face.confidence >= LIKELY]

    def changed(self, box: Box) -> bool:
        """Whether anything moved here in the last frame."""
        return bool(self._changed[_cells(box)].any())

    def _compare(self, photo: Photo, area: Box) -> None:
        small = photo.pixels(CHANGE_SCALE)
        if self._searched is None or self._searched.shape != small.shape:
            self._searched = small.copy()
            self._unsearched, self._fine_time = np.zeros(small.shape[:2], np.uint8), -np.inf
            moved = np.ones_like(self._unsearched)
        else:
            difference = cv2.cvtColor(cv2.absdiff(small, self._searched), cv2.COLOR_BGR2GRAY)
            moved = (difference > CHANGE).astype(np.uint8)
            cv2.copyTo(small, moved, self._searched)
        self._changed = np.zeros_like(moved)
        self._changed[_cells(area)] = moved[_cells(area)]
        self._unsearched = self._unsearched | self._changed


def _cells(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (
        max(int(edge * CHANGE_SCALE), 0) for edge in (box.x, box.y, box.x + box.width, box.y + box.height)
    )
    return slice(top, bottom + 1), slice(left, right + 1)


def _round(box: Box) -> Region:
    return Region(box.grown(FOLLOWED_SPAN), box.size * FOLLOWED_SMALLEST)


def _covering(changed: Pixels, photo: Photo, smallest: int) -> list[Region]:
    """A region for each patch of change, with room for a face of which only a part moved."""
    reach = 2 * round(smallest * CHANGE_SCALE) + 3
    spread = cv2.dilate(changed, np.ones((reach, reach), np.uint8))
    outlines, _ = cv2.findContours(spread, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [Box(*(round(edge / CHANGE_SCALE) for edge in cv2.boundingRect(line))) for line in outlines]
    if sum(box.area for box in boxes) > 0.7 * photo.width * photo.height:
        boxes = [Box(0, 0, photo.width, photo.height)]
    return [Region(box, smallest) for box in boxes]
