"""Follows a face by its position and a small patch of pixels, and decides when to embed it again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.faces import Box, Face
from vision.images import Photo
from vision.methods.base import Array
from vision.tracking.visits import Visit

REACH = 1.5  # in face sizes, from where a face was expected
CONTESTED = 0.5  # in face sizes: a pairing is ambiguous if another is within this much of it
PATCH_SPAN, PATCH_SIDE, PATCH_SLACK = 0.75, 24, 2
PATCH_BLUR = 3  # the high-pass filter's sigma; it removes light and backdrop, which two people share
# Limits on `_change`. Of cuts between two people in one pose, 99% exceed DIFFERENT and half exceed JUMP.
DIFFERENT, JUMP = 0.19, 0.42
# Of two changes within this factor, either may be the cut. A split gives the frames between to neither visit.
RIVAL_JUMP = 1.5
FIRST_VIEWS = 3  # an unnamed face is embedded in every frame until it has this many views
NEARER = 1.25
# Seconds until the next view: after a sudden change, after a gradual change in an unnamed face, and after any
# movement.
SUDDEN_PAUSE, UNNAMED_PAUSE, LONGEST_PAUSE = 0.55, 0.95, 2.95


@dataclass(eq=False)
class Track:
    face: Face
    seen: float
    visit: Visit | None = None
    doubted: bool = True  # it may no longer be the visit's person, until a view says so
    in_view: bool = True
    velocity: complex = 0j  # pixels a second
    patch: Array | None = None
    # The last view.
    viewed: float = -math.inf
    viewed_size: int = 0
    viewed_patch: Array | None = None
    # The largest change between two frames since then, and where a split would end and start its visits.
    jump: float = 0
    jump_times: tuple[float, float] = field(init=False)

    def __post_init__(self) -> None:
        self.jump_times = (self.seen, self.seen)

    @property
    def steady(self) -> bool:
        """Whether no frame since the last view could have been a cut."""
        return not self.doubted and self.jump < DIFFERENT

    def expected(self, time: float) -> Box:
        shift = self.velocity * min(time - self.seen, 0.5)
        x, y, width, height = self.face.box
        return Box(x + round(shift.real), y + round(shift.imag), width, height)

    def move(self, photo: Photo, face: Face, time: float, contested: bool) -> None:
        patch = _patch(photo, face.box)
        jump = 1.0 if contested or not self.in_view else _change(self.patch, patch)
        if not self.doubted and jump * RIVAL_JUMP >= self.jump:
            before = self.seen if jump >= RIVAL_JUMP * self.jump else self.jump_times[0]
            self.jump, self.jump_times = max(jump, self.jump), (before, time)
        self.doubted |= jump >= JUMP
        if time > self.seen:
            self.velocity = (face.box.centre - self.face.box.centre) / (time - self.seen)
        self.face, self.seen, self.patch, self.in_view = face, time, patch, True

    def stay(self, time: float) -> None:
        self.seen, self.velocity = time, 0j

    def wants_view(self, time: float) -> bool:
        if self.doubted or not self.visit:
            return True
        named = self.visit.person is not None
        if not named and (
            self.visit.views_taken < FIRST_VIEWS or self.face.box.size >= NEARER * self.viewed_size
        ):
            return True
        pause = time - self.viewed
        if not self.steady:
            return pause >= SUDDEN_PAUSE
        if not named and pause >= UNNAMED_PAUSE and _change(self.viewed_patch, self.patch) >= DIFFERENT:
            return True
        return pause >= LONGEST_PAUSE and self.jump > 0

    def confirm(self, visit: Visit) -> None:
        """Records that a view of the current frame matched this visit."""
        self.visit, self.doubted = visit, False
        self.viewed, self.viewed_size, self.viewed_patch = self.seen, self.face.box.size, self.patch
        self.jump, self.jump_times = 0, (self.seen, self.seen)


def pair(tracks: Sequence[Track], faces: Sequence[Face], time: float) -> dict[Face, tuple[Track, bool]]:
    """Greedy matching, nearest first: each face's track, and whether the pairing was ambiguous."""
    if not tracks or not faces:
        return {}
    expected = [track.expected(time) for track in tracks]
    gaps = np.array([[_gap(box, face.box) for face in faces] for box in expected])
    gaps += np.array([[0 if track.in_view else CONTESTED] for track in tracks])
    pairs: dict[Face, tuple[Track, bool]] = {}
    free = gaps.copy()
    while free.min() <= REACH + CONTESTED:
        row, column = divmod(int(free.argmin()), len(faces))
        near = gaps < gaps[row, column] + CONTESTED
        pairs[faces[column]] = tracks[row], bool(near[row].sum() + near[:, column].sum() > 2)
        free[row], free[:, column] = np.inf, np.inf
    return pairs


def _gap(one: Box, other: Box) -> float:
    size = max(one.size, other.size)
    return abs(one.centre - other.centre) / size + math.log2(size / min(one.size, other.size))


def _patch(photo: Photo, box: Box) -> Array:
    square = box.grown(PATCH_SPAN)
    grey = cv2.cvtColor(photo.region(square, PATCH_SIDE / square.size), cv2.COLOR_BGR2GRAY).astype(np.float32)
    return grey - cv2.GaussianBlur(grey, (0, 0), PATCH_BLUR)


def _change(before: Array | None, after: Array | None) -> float:
    """1 - the patches' correlation, at the best of a few shifts because boxes jitter."""
    if before is None or after is None:
        return 1.0
    inner = before[PATCH_SLACK:-PATCH_SLACK, PATCH_SLACK:-PATCH_SLACK]
    return 1 - float(cv2.matchTemplate(after, inner, cv2.TM_CCOEFF_NORMED).max())
