"""What a detector finds, and the interface that both detectors share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from vision.images import Photo, Pixels

POSES = tuple(range(-75, 76, 15))
FRONT_LIMIT = 22.5  # degrees of yaw


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def size(self) -> int:
        return max(self.width, self.height)

    @property
    def centre(self) -> complex:
        return complex(self.x + self.width / 2, self.y + self.height / 2)

    def holds(self, point: complex) -> bool:
        return 0 <= point.real - self.x <= self.width and 0 <= point.imag - self.y <= self.height

    def grown(self, span: float) -> "Box":
        """The square round it whose side is `span` times its size."""
        side = round(span * self.size)
        return Box(
            round(self.x + (self.width - side) / 2), round(self.y + (self.height - side) / 2), side, side
        )

    def shared_area(self, other: "Box") -> int:
        width = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        height = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(width, 0) * max(height, 0)

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.shared_area(other)
        return shared / max(self.area + other.area - shared, 1)


class Region(NamedTuple):
    """A part of a frame to search."""

    box: Box
    smallest: float  # the size of the smallest face that is looked for


class View(StrEnum):
    """The side that the person has turned to: their own left is negative yaw."""

    FRONT = "front"
    LEFT = "left"
    RIGHT = "right"

    @classmethod
    def at(cls, yaw: float) -> "View":
        return cls.FRONT if abs(yaw) < FRONT_LIMIT else cls.RIGHT if yaw > 0 else cls.LEFT


class Search(Enum):
    NEAR = auto()  # someone in front of a camera; small faces may be missed, an empty frame is cheap
    ALL = auto()  # every face, from a tight crop to a large group
    GLANCE = auto()  # a sixth of the work of ALL, and enough to tell which way up a photo is


@dataclass(frozen=True, eq=False)
class Face:
    box: Box  # inside the image
    yaw: float  # degrees, positive when the nose points to the image's left
    view: View
    confidence: float
    landmarks: NDArray[np.float32] | None = None  # eyes, nose tip and mouth corners, as 5 x 2
    sure: bool = True  # the confidence is too high for this to be a sideways face that was read as upright

    @property
    def points(self) -> NDArray[np.complex128]:
        """The landmarks as complex numbers, x + yj, so that one product rotates and scales them."""
        assert self.landmarks is not None
        return self.landmarks @ np.array([1, 1j])

    @property
    def turns(self) -> int:
        """The quarter turns, anticlockwise, that stand it upright."""
        if self.landmarks is None:
            return 0
        across, down = (self.landmarks[3:].sum(axis=0) - self.landmarks[:2].sum(axis=0)).tolist()
        return round(math.atan2(-across, down) / (math.pi / 2)) % 4


class Survey(NamedTuple):
    faces: list[Face]
    blank: bool = False  # nothing in the photo is even a little like a face, at any turn


class Detector(Protocol):
    """Safe to share between threads."""

    name: str

    def detect(self, photo: Photo, search: Search = Search.ALL) -> list[Face]:
        """The faces in the photo, largest first."""

    def survey(self, photo: Photo) -> Survey:
        """Like `detect` for all faces, and also tells whether the photo is blank."""

    def scan(self, photo: Photo, regions: Sequence[Region]) -> list[Face]:
        """A cheap search of at least these regions. Use only the boxes and confidences of its results."""

    def refine(self, photo: Photo, rough: Face) -> Face | None:
        """Completes a result of `scan` with exact landmarks and yaw. None if it is not a face after all."""

    def align(self, photo: Photo, face: Face) -> Pixels:
        """The face in this detector's standard frame, padded where the image's edge cuts it."""
