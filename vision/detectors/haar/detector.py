"""Faces from the three views' hits."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from vision.detectors.haar.alignment import CROP_SIZE
from vision.detectors.haar.cascades import Hit, scan_view
from vision.faces import Box, Face, Search, View
from vision.images import Photo, Pixels

ROUGH_YAW = {View.FRONT: 0.0, View.LEFT: -50.0, View.RIGHT: 50.0}
_views = ThreadPoolExecutor(len(View), "haar")


class HaarDetector:
    name = "haar"

    def hits(self, photo: Photo, search: Search = Search.ALL) -> list[Hit]:
        """What each view found, before merging."""
        scale = min(1.0, (240 if search is Search.NEAR else 480) / max(photo.width, photo.height))
        grey = np.asarray(cv2.cvtColor(photo.pixels(scale), cv2.COLOR_BGR2GRAY))
        return [
            hit._replace(box=Box(*(int(value / scale) for value in hit.box)))
            for found in _views.map(lambda view: scan_view(grey, view, 36), View)
            for hit in found
        ]

    def detect(self, photo: Photo, search: Search = Search.ALL) -> list[Face]:
        kept: list[Hit] = []
        for hit in sorted(self.hits(photo, search), key=lambda hit: -hit.votes):
            if all(hit.box.overlap(other.box) < 0.1 for other in kept):
                kept.append(hit)
        faces = [Face(hit.box, ROUGH_YAW[hit.view], hit.view, hit.votes / (hit.votes + 2)) for hit in kept]
        return sorted(faces, key=lambda face: -face.box.area)

    def align(self, photo: Photo, face: Face) -> Pixels:
        """100x100 and grey, not yet equalised."""
        x, y, width, height = face.box
        grey = cv2.cvtColor(photo.pixels()[y : y + height, x : x + width], cv2.COLOR_BGR2GRAY)
        return np.asarray(cv2.resize(grey, (CROP_SIZE, CROP_SIZE), interpolation=cv2.INTER_AREA))
