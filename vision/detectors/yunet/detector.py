"""The YuNet detector: a search at low resolution, then a close look at each face that it suggests."""

from pathlib import Path

import cv2
import numpy as np

from vision.detectors.yunet.look import Look, look_closely
from vision.detectors.yunet.search import search_photo
from vision.detectors.yunet.yaw import COEFFICIENTS, estimate_yaw
from vision.faces import Box, Face, Search, View
from vision.images import Photo, Pixels
from vision.networks.yunet import CENTRE, LANDMARKS, SIZE, YuNetNetwork

LEAST_CONFIDENCE = 0.7
SIDE = 112
# Where SFace expects the eyes, nose tip and mouth corners, as x + yj.
TEMPLATE = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)


class YuNetDetector:
    name = "yunet"

    def __init__(self, models_dir: Path) -> None:
        self._network = YuNetNetwork(models_dir)
        self._yaw_coefficients = np.load(COEFFICIENTS)

    def detect(self, photo: Photo, search: Search = Search.ALL) -> list[Face]:
        places = search_photo(self._network, photo, search)
        looks = filter(None, (look_closely(self._network, photo, place) for place in places))
        faces: list[Face] = []
        for look in sorted(looks, key=lambda look: -look.score):
            if look.score >= LEAST_CONFIDENCE:
                face = self._face(photo, look)
                if face.box.area and not any(_same_face(face.box, other.box) for other in faces):
                    faces.append(face)
        return sorted(faces, key=lambda face: -face.box.area)

    def align(self, photo: Photo, face: Face) -> Pixels:
        """Turn, scale and shift the landmarks onto the template: least squares, in complex numbers."""
        assert face.landmarks is not None
        points = face.landmarks @ np.array([1, 1j])
        centred = points - points.mean()
        turn = np.vdot(centred, TEMPLATE) / np.vdot(centred, centred)
        shift = TEMPLATE.mean() - turn * points.mean()
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        return photo.warp(matrix, (SIDE, SIDE), cv2.BORDER_REPLICATE)

    def _face(self, photo: Photo, look: Look) -> Face:
        corners = look.shape[CENTRE] + np.array([[-0.5], [0.5]]) * look.shape[SIZE]
        x, y, right, bottom = map(round, corners.clip(0, (photo.width, photo.height)).ravel().tolist())
        yaw = estimate_yaw(self._yaw_coefficients, look.descriptions)
        return Face(Box(x, y, right - x, bottom - y), yaw, View.at(yaw), look.score, look.shape[LANDMARKS])


def _same_face(one: Box, other: Box) -> bool:
    """Also when one is a part of the other: at a fine scale, an eye and a nose can pass for a small face."""
    return one.shared_area(other) > 0.6 * min(one.area, other.area)
