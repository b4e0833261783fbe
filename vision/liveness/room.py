"""A kiosk's empty room, as a picture too small and blurred to show a face.

A screen or a print that fills the frame hides the room, which is a sign of a fake.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.faces import Box
from vision.images import Photo, Pixels

WIDTH, HEIGHT = 32, 24
MIN_LIGHT = 20  # of 255: a covered lens, or the night, teaches nothing
FRAMES_TO_MOVE = 4  # this many similar empty frames in a row replace the room's picture
SAME_VIEW, SEEN = 0.8, 0.3  # the share that must agree: between empty frames, and around a person
MIN_IN_VIEW = 0.15  # people may stand before the rest of the room
NOISE, TOLERANCE = 0.04, 0.6  # a gradient may differ by NOISE plus TOLERANCE times the room's
MAX_TINT = 0.5  # the change in the logarithm of red over blue that another lamp can make
NOTICEABLE = 3  # levels of 255; a smaller change is not worth storing


@dataclass(frozen=True, eq=False)
class Room:
    picture: Pixels
    newcomer: Pixels | None = None  # another empty view: the kiosk was moved, or something is passing
    newcomer_frames: int = 0

    def to_bytes(self) -> bytes:
        views = [self.picture] if self.newcomer is None else [self.picture, self.newcomer]
        return bytes([self.newcomer_frames]) + np.array(views).tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Room | None":
        if not data:
            return None
        picture, *newcomer = np.frombuffer(data, np.uint8, offset=1).reshape(-1, HEIGHT, WIDTH, 3)
        return cls(picture, next(iter(newcomer), None), data[0])

    def is_hidden(self, photo: Photo, faces: Sequence[Box]) -> bool:
        """Whether too little of the room shows, both beside the first face and beside all the faces."""
        view = _tiny(photo)
        return all(_agreement(self.picture, view, _beside(photo, some)) < SEEN for some in (faces[:1], faces))


def learn(room: Room | None, empty: Photo) -> Room | None:
    """The room after one more frame with nobody in it: the same object, if there is nothing new to store."""
    view = _tiny(empty)
    if view.mean() < MIN_LIGHT:
        return room
    if room is None:
        return Room(view)
    if room.newcomer is None and cv2.absdiff(room.picture, view).mean() < NOTICEABLE:
        return room
    stayed = room.newcomer is not None and _agreement(room.newcomer, view) >= SAME_VIEW
    frames = room.newcomer_frames + 1 if stayed else 1
    if frames >= FRAMES_TO_MOVE or _agreement(room.picture, view) >= SAME_VIEW:
        return Room(view)
    return Room(room.picture, view, frames)


def _tiny(photo: Photo) -> Pixels:
    small = photo.pixels(min(5 * HEIGHT / min(photo.width, photo.height), 1))
    return np.asarray(
        cv2.GaussianBlur(cv2.resize(small, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA), (0, 0), 0.8)
    )


def _beside(photo: Photo, faces: Sequence[Box]) -> NDArray[np.bool_]:
    """The cells that are neither someone's head nor their body."""
    across = (np.arange(WIDTH) + 0.5) * photo.width / WIDTH
    down = (np.arange(HEIGHT)[:, None] + 0.5) * photo.height / HEIGHT
    beside = np.ones((HEIGHT, WIDTH), bool)
    for x, y, width, height in faces:
        out, below = np.abs(across - x - width / 2) / height, (down - y) / height
        beside &= ~(((out < 0.7) & (below > -0.4)) | ((out < 1.5) & (below > 1)))
    return beside


def _agreement(room: Pixels, view: Pixels, where: NDArray[np.bool_] | bool = True) -> float:
    """The share of the room that the view shows, weighted to edges because plain walls all look alike.

    It compares the gradients of log brightness, which daylight and exposure do not change.
    """
    first, second = (np.log(picture.astype(np.float32) + 8) for picture in (room, view))
    slopes, change = _slopes(first), _slopes(second - first)
    tint = (second - first) @ np.array([-1, 0, 1], np.float32)
    agrees = (change < NOISE + TOLERANCE * slopes) & (np.abs(tint) < MAX_TINT)
    weights = np.minimum(slopes, 6 * NOISE) ** 2 + (NOISE / 2) ** 2
    return float(
        weights.sum(where=agrees & where) / max(weights.sum(where=where), MIN_IN_VIEW * weights.sum())
    )


def _slopes(logs: NDArray[np.float32]) -> NDArray[np.float32]:
    """The gradient's magnitude at each cell, over a distance of two cells."""
    squares = sum(cv2.Sobel(logs, -1, *order, scale=0.25) ** 2 for order in ((1, 0), (0, 1)))
    return np.sqrt(np.asarray(squares) @ np.full(3, 1 / 3, np.float32))
