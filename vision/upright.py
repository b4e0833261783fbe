"""Finding the faces of a still photo that may lie on its side or upside down, with no tag to say so."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.faces import Box, Detector, Face, Search
from vision.images import Photo, Pixels, turn

CLEAR = 0.87  # confidence; with less, a pattern in the backdrop could turn a photo that has no face
FRAME_PIXELS = range(320 * 240, 1920 * 1088 + 1)


class TurnedPhoto(Photo):
    """Another photo, turned anticlockwise by quarters. Only the parts that are asked for are copied."""

    def __init__(self, original: Photo, turns: int) -> None:
        self._original, self._turns = original, turns
        width, height = original.width, original.height
        self.width, self.height = (height, width) if turns % 2 else (width, height)
        cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turns]
        x, y = ((0, 0), (width, 0), (width, height), (0, height))[turns]  # the new top left corner
        self._to_original = np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])

    @property
    def detail(self) -> float:
        return self._original.detail

    def pixels(self, scale: float = 1.0) -> Pixels:
        return turn(self._original.pixels(scale), self._turns)

    def warp(
        self, matrix: NDArray[np.floating], size: tuple[int, int], border: int = cv2.BORDER_REPLICATE
    ) -> Pixels:
        return self._original.warp(matrix @ np.linalg.inv(self._to_original), size, border)

    def turn_back(self, face: Face) -> Face:
        """The face in the original's coordinates."""
        assert face.landmarks is not None
        rotation, shift = self._to_original[:2, :2].T, self._to_original[:2, 2]
        box = _moved(face.box, rotation, shift)
        return replace(face, box=box, landmarks=(face.landmarks @ rotation + shift).astype(np.float32))

    def box_from_original(self, box: Box) -> Box:
        rotation, shift = self._to_original[:2, :2], self._to_original[:2, 2]
        return _moved(box, rotation, -shift @ rotation)


def _moved(box: Box, rotation: NDArray[np.int_], shift: NDArray[np.int_]) -> Box:
    x, y, width, height = box
    corners = np.sort(np.array([[x, y], [x + width, y + height]]) @ rotation + shift, axis=0)
    return Box(*corners[0].tolist(), *(corners[1] - corners[0]).tolist())


def find_faces(detector: Detector, photo: Photo, *, may_be_empty: bool = False) -> list[Face]:
    """The faces at whichever quarter turn they stand upright, in the coordinates of the photo as it is.

    With `may_be_empty`, a photo of a camera frame's size is not searched in full for small, sideways faces.
    """
    faces, blank = detector.survey(photo)
    hasty = may_be_empty and photo.width * photo.height in FRAME_PIXELS
    likelier = _likelier_turns({0: faces})
    if not (likelier or any(face.sure for face in faces) or (blank and hasty)):
        search = Search.GLANCE if faces or hasty else Search.ALL
        others = {turns: detector.detect(TurnedPhoto(photo, turns), search) for turns in (1, 2, 3)}
        likelier = _likelier_turns({0: faces} | others)
    for turned in (TurnedPhoto(photo, turns) for turns in likelier):
        found = detector.detect(turned)
        if any(face.confidence >= CLEAR for face in found) and _uprightness(found) > _uprightness(faces):
            return [turned.turn_back(face) for face in found]
    return faces


def _likelier_turns(found_at: dict[int, list[Face]]) -> list[int]:
    """The quarter turns that get more votes than the photo as it is, best first.

    Each face votes, with its confidence, for the turn at which it would stand upright.
    """
    votes = [0.0] * 4
    for turns, faces in found_at.items():
        for face in faces:
            votes[(turns + face.turns) % 4] += face.confidence
    return sorted((turns for turns in (1, 2, 3) if votes[turns] > votes[0]), key=lambda turns: -votes[turns])


def _uprightness(faces: list[Face]) -> float:
    return sum(face.confidence for face in faces if not face.turns)
