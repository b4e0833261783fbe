"""How a face has moved since its baseline, judged without identifying it."""

from enum import Enum, auto

import numpy as np

from vision.faces import Face
from vision.images import Photo
from vision.liveness.attempt import Baseline, Turn
from vision.liveness.flatness import MARGIN, SIDE, flatness, likeness
from vision.liveness.geometry import shape_of, view_of

MAX_START_YAW = 35  # as measured, for someone who counts as facing the camera
MIN_END_YAW = 18  # so that merely looking at the screen is neither a turn nor a wrong one
MIN_NOSE_SHIFT = 0.16  # in heights from eyes to mouth; a picture that gets narrower shrinks it
MIN_PARALLAX = 0.18  # the same in face widths; a picture that gets wider leaves it alone
MAX_WIDENING = 1.25
MAX_FLATNESS = 0.89
MIN_LIKENESS = 0.8


class Movement(Enum):
    NONE = auto()  # or not enough, or that of a flat picture
    AS_ASKED = auto()
    WRONG_WAY = auto()
    NEW_START = auto()  # it has come round to face the camera, or no longer looks the same


def baseline_of(photo: Photo, face: Face, person: int, distance: float) -> Baseline:
    return Baseline(person, distance, face.yaw, shape_of(face), view_of(photo, face, SIDE).tobytes())


def movement(baseline: Baseline, turn: Turn, photo: Photo, face: Face) -> Movement:
    before, now = baseline.shape, shape_of(face)
    shift = turn.sign * (now.nose - before.nose)
    yaw = turn.sign * face.yaw
    if shift <= -MIN_NOSE_SHIFT and yaw <= -MIN_END_YAW:
        return Movement.WRONG_WAY
    views = (
        np.frombuffer(baseline.view, np.uint8).reshape(SIDE, SIDE),
        view_of(photo, face, SIDE + 2 * MARGIN),
    )
    if shift >= MIN_NOSE_SHIFT and yaw >= MIN_END_YAW:
        real = (
            turn.sign * (now.parallax - before.parallax) >= MIN_PARALLAX
            and now.width <= MAX_WIDENING * before.width
            and flatness(*views) <= MAX_FLATNESS
        )
        return Movement.AS_ASKED if real else Movement.NONE
    centred = shift < 0 and abs(face.yaw) < abs(baseline.yaw) - 10
    unlike = (
        abs(shift) < MIN_NOSE_SHIFT / 2 and abs(face.yaw) <= MAX_START_YAW and likeness(*views) < MIN_LIKENESS
    )
    return Movement.NEW_START if centred or unlike else Movement.NONE
