"""Following a face by where it is and how it looks, which is cheap, and knowing when that is not enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.faces import Box, Face
from vision.images import Photo, Pixels
from vision.tracking.visits import Visit

REACH = 1.5  # in face sizes, from where a face was expected
CONTESTED = 0.5  # in face sizes: another pairing that is nearly as good
PATCH_SIDE, PATCH_SLACK = 20, 2
JUMP = 0.2  # a change in looks, from 0 to 1, that may be a cut to someone else
DIFFERENT = 0.15  # a change that makes a view worth having
FIRST_VIEWS = 3  # taken at once, until there is a name
NEARER = 1.25
# The seconds from one view to the next, if the face looks different and if it does not.
UNNAMED_PAUSES, NAMED_PAUSES = (0.75, 1.9), (1.9, 3.9)


@dataclass(eq=False)
class Track:
    face: Face
    seen: float
    visit: Visit | None = None
    doubted: bool = True  # it may no longer be the visit's person, until a view says so
    in_view: bool = True
    velocity: complex = 0j  # pixels a second
    patch: Pixels | None = None
    # The last view.
    viewed: float = -math.inf
    viewed_size: int = 0
    viewed_patch: Pixels | None = None
    # The greatest change since then, and the times of the frames on either side: where a split would lie.
    jump: float = 0
    jump_times: tuple[float, float] = field(init=False)

    def __post_init__(self) -> None:
        self.jump_times = (self.seen, self.seen)

    def expected(self, time: float) -> Box:
        shift = self.velocity * min(time - self.seen, 0.5)
        x, y, width, height = self.face.box
        return Box(x + round(shift.real), y + round(shift.imag), width, height)

    def move(self, photo: Photo, face: Face, time: float, contested: bool) -> None:
        patch = _patch(photo, face.box)
        jump = 1.0 if contested or not self.in_view else _change(self.patch, patch)
        if not self.doubted and jump >= self.jump:
            self.jump, self.jump_times = jump, (self.seen, time)
        self.doubted |= jump >= JUMP
        if time > self.seen:
            self.velocity = (face.box.centre - self.face.box.centre) / (time - self.seen)
        self.face, self.seen, self.patch, self.in_view = face, time, patch, True

    def stay(self, time: float) -> None:
        self.seen, self.velocity = time, 0j

    def wants_view(self, time: float, moved: bool) -> bool:
        if self.doubted or not self.visit:
            return True
        named = self.visit.person is not None
        if not named and self.visit.views_taken < FIRST_VIEWS:
            return True
        if not named and self.face.box.size >= NEARER * self.viewed_size:
            return True
        if_different, if_alike = NAMED_PAUSES if named else UNNAMED_PAUSES
        if time - self.viewed < if_different:
            return False
        return _change(self.viewed_patch, self.patch) >= DIFFERENT or (
            moved and time - self.viewed >= if_alike
        )

    def confirm(self, visit: Visit) -> None:
        """A view of this frame showed whose face it is."""
        self.visit, self.doubted = visit, False
        self.viewed, self.viewed_size, self.viewed_patch = self.seen, self.face.box.size, self.patch
        self.jump, self.jump_times = 0, (self.seen, self.seen)


def pair(tracks: Sequence[Track], faces: Sequence[Face], time: float) -> dict[Face, tuple[Track, bool]]:
    """Each face's track, the nearest first, and whether another pairing was nearly as good."""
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


def _patch(photo: Photo, box: Box) -> Pixels:
    square = box.grown(1)
    return photo.region(square, PATCH_SIDE / square.size)


def _change(before: Pixels | None, after: Pixels | None) -> float:
    """One less the correlation, at the best of a few shifts, since boxes jitter."""
    if before is None or after is None:
        return 1.0
    inner = before[PATCH_SLACK:-PATCH_SLACK, PATCH_SLACK:-PATCH_SLACK]
    return 1 - float(cv2.matchTemplate(after, inner, cv2.TM_CCOEFF_NORMED).max())
