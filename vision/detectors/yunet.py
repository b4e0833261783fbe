"""The YuNet detector: boxes, five landmarks and yaw."""

from pathlib import Path

import cv2
import numpy as np

from vision.faces import Box, Face, Search, View
from vision.images import Photo, Pixels
from vision.model_files import YUNET
from vision.networks.published import unpack
from vision.networks.runtime import open_session

SIDE = 112
# Where SFace expects the eyes, nose tip and mouth corners.
TEMPLATE = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)


class YuNetDetector:
    name = "yunet"

    def __init__(self, models_dir: Path) -> None:
        self._session = open_session(unpack(YUNET.read(models_dir)).SerializeToString())

    def detect(self, photo: Photo, search: Search = Search.ALL) -> list[Face]:
        longest = max(photo.width, photo.height)
        faces = self._scan(photo, min(1, 320 / longest))
        if not faces and search is Search.ALL:
            faces = self._scan(photo, min(1, 1280 / longest))
        return sorted(faces, key=lambda face: -face.box.area)

    def _scan(self, photo: Photo, scale: float) -> list[Face]:
        pixels = photo.pixels(scale)
        pixels = np.pad(pixels, [(0, -pixels.shape[0] % 32), (0, -pixels.shape[1] % 32), (0, 0)])
        out = self._session.run(None, {"input": pixels.transpose(2, 0, 1)[None].astype(np.float32)})
        faces = []
        for level, stride in enumerate((8, 16, 32)):
            kind, presence, boxes, points = (output[0] for output in out[level::3])
            scores = np.sqrt(kind * presence)[:, 0]
            for index in np.flatnonzero(scores > 0.7):
                cell = np.array(divmod(index, pixels.shape[1] // stride)[::-1])
                centre = (cell + boxes[index, :2]) * stride / scale
                size = np.exp(boxes[index, 2:]) * stride / scale
                marks = ((cell + points[index].reshape(5, 2)) * stride / scale).astype(np.float32)
                corners = np.clip([centre - size / 2, centre + size / 2], 0, (photo.width, photo.height))
                x, y, right, bottom = corners.round().astype(int).ravel().tolist()
                offset = (marks[[0, 1, 3, 4], 0].mean() - marks[2, 0]) / size[0]
                yaw = float(np.clip(offset * 330, -90, 90))
                view = View.FRONT if abs(yaw) < 22.5 else View.RIGHT if yaw > 0 else View.LEFT
                faces.append(Face(Box(x, y, right - x, bottom - y), yaw, view, float(scores[index]), marks))
        kept: list[Face] = []
        for face in sorted(faces, key=lambda face: -face.confidence):
            if all(face.box.overlap(other.box) < 0.3 for other in kept):
                kept.append(face)
        return kept

    def align(self, photo: Photo, face: Face) -> Pixels:
        assert face.landmarks is not None
        points = face.landmarks @ np.array([1, 1j])
        centred = points - points.mean()
        turn = np.vdot(centred, TEMPLATE) / np.vdot(centred, centred)
        shift = TEMPLATE.mean() - turn * points.mean()
        scale = min(1.0, 1.5 * abs(turn))
        turn /= scale
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        return np.asarray(cv2.warpAffine(photo.pixels(scale), matrix, (SIDE, SIDE)))
