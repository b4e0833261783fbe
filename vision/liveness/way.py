"""Whether the frames show a head passing through a turn. Two stills that are swapped or faded do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from vision.faces import Box, Face
from vision.images import Photo
from vision.liveness.geometry import shape_of

MIN_STEP = 4  # degrees of yaw; less is the estimate's own noise
MAX_STEP = 32  # between two frames
BETWEEN = (0.15, 0.85)  # a middle frame must have this share of the whole turn's parallax
PATCH_SIDE = 20
MIN_UNBLENDED = 0.25  # the least result of `unblended` for a real middle frame


@dataclass(frozen=True)
class Waypoint:
    yaw: float
    parallax: float
    patch: bytes  # in grey, of the place where the face was when the turn began

    @classmethod
    def of(cls, photo: Photo, face: Face, place: Box) -> "Waypoint":
        pixels = cv2.cvtColor(photo.region(place, 2 * PATCH_SIDE / place.height), cv2.COLOR_BGR2GRAY)
        patch = cv2.resize(pixels, (PATCH_SIDE, PATCH_SIDE), interpolation=cv2.INTER_AREA)
        return cls(float(face.yaw), shape_of(face).parallax, patch.tobytes())


def extended(start: Waypoint, way: Sequence[Waypoint], now: Waypoint, sign: int) -> tuple[Waypoint, ...]:
    """The turn's waypoints up to this frame. If the head has turned back, those beyond it are dropped."""
    kept = [point for point in way if sign * (point.yaw - now.yaw) < MIN_STEP]
    further = sign * (now.yaw - [start, *kept][-1].yaw) >= MIN_STEP
    return (*kept, now) if further else tuple(kept)


def jumped(start: Waypoint, way: Sequence[Waypoint]) -> bool:
    return any(abs(second.yaw - first.yaw) > MAX_STEP for first, second in pairwise([start, *way]))


def was_seen(start: Waypoint, way: Sequence[Waypoint]) -> bool:
    return not jumped(start, way) and any(_lies_between(start, middle, way[-1]) for middle in way[:-1])


def _lies_between(start: Waypoint, middle: Waypoint, end: Waypoint) -> bool:
    least, most = sorted(start.parallax + share * (end.parallax - start.parallax) for share in BETWEEN)
    return least <= middle.parallax <= most and unblended(start, middle, end) >= MIN_UNBLENDED


def unblended(*points: Waypoint) -> float:
    """How far the middle patch is from any blend of the first and last, as a share of their difference."""
    patches = np.array([np.frombuffer(point.patch, np.uint8) for point in points], np.float32)
    first, middle, last = patches - patches.mean(axis=1, keepdims=True)
    ends = np.column_stack([first, last])
    rest = middle - ends @ np.linalg.lstsq(ends, middle)[0]
    return float(np.linalg.norm(rest) / (np.linalg.norm(last - first) + 1))
