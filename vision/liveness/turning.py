"""How a face has moved since its baseline, judged without identifying it."""

from enum import Enum, auto

import numpy as np

from vision.faces import Face
from vision.images import Photo
from vision.liveness.attempt import Baseline, Turn
from vision.liveness.flatness import flatness, likeness
from vision.liveness.geometry import eye_balance, shape_of, view_of
from vision.liveness.sides import MARGIN, SIDE
from vision.liveness.way import Waypoint

MAX_START_YAW = 40  # up to this measured yaw, a face counts as facing the camera
FAR_SIDE_YAW, COME_ROUND_YAW = -20, -10  # counted towards the side that is asked
MIN_END_YAW = 18  # so that merely looking at the screen is neither a turn nor a wrong one
MAX_END_YAW = 62  # a face that is half hidden reads as a profile
# The least shift of the nose, in eye-to-mouth distances. Narrowing a flat picture can only reduce it. It
# grows as the sine of yaw, so someone who starts already turned that way needs less.
START_YAWS, MIN_NOSE_SHIFTS = (0, 15, 30), (0.15, 0.11, 0.08)
# The same shift in face widths, which stretching a flat picture does not change. Only movement past the
# centre counts, because a rolled print that is spun shows a little on each side.
MIN_PARALLAX = 0.18
NARROWED, WIDENED = 0.82, 1.15
MIN_EYE_BALANCE = 0.3  # of the baseline's: a real turn of this size leaves both eyes in view
MAX_FLATNESS = 0.92
SURELY_FLAT = 0.975
MIN_LIKENESS = 0.8


class Movement(Enum):
    NONE = auto()  # or not enough
    AS_ASKED = auto()
    WRONG_WAY = auto()
    FLAT = auto()  # it merely got narrower
    NEW_START = auto()  # it has come round to face the camera
    CHANGED = auto()  # it has hardly turned, yet no longer looks the same


def baseline_of(photo: Photo, face: Face, person: int, distance: float) -> Baseline:
    view = view_of(photo, face, SIDE).tobytes()
    return Baseline(
        person, float(distance), face.box, shape_of(face), view, Waypoint.of(photo, face, face.box)
    )


def movement(baseline: Baseline, turn: Turn, photo: Photo, face: Face) -> Movement:
    if _nose_went(baseline, face, -turn.sign):
        return Movement.WRONG_WAY
    before, now = baseline.shape, shape_of(face)
    # Opposite views of a rolled print overlap too little to be fitted, so take a new, frontal baseline.
    came_round = turn.sign * baseline.yaw < FAR_SIDE_YAW and turn.sign * face.yaw > COME_ROUND_YAW
    if came_round or now.width > WIDENED * before.width:
        return Movement.NEW_START if abs(face.yaw) <= MAX_START_YAW else Movement.NONE
    first = np.frombuffer(baseline.view, np.uint8).reshape(SIDE, SIDE)
    later = view_of(photo, face, SIDE + 2 * MARGIN)
    turned = (
        _nose_went(baseline, face, turn.sign)
        and turn.sign * now.parallax - max(turn.sign * before.parallax, 0) >= MIN_PARALLAX
        and abs(face.yaw) <= MAX_END_YAW
        and eye_balance(later, now) >= MIN_EYE_BALANCE * eye_balance(first, before)
    )
    # Catch a sheet as soon as it narrows, before it is too steep, curled or covered to be fitted.
    narrowed = now.width < NARROWED * before.width
    if turned or narrowed:
        flat = flatness(first, later)
        if narrowed and flat >= SURELY_FLAT:
            return Movement.FLAT
        if turned and flat <= MAX_FLATNESS:
            return Movement.AS_ASKED
    shift = turn.sign * (now.nose - before.nose)
    centred = shift < 0 and abs(face.yaw) < abs(baseline.yaw) - 10
    unturned = abs(shift) < MIN_NOSE_SHIFTS[0] / 2 and abs(face.yaw) <= MAX_START_YAW
    if centred:
        return Movement.NEW_START
    if unturned and not narrowed and likeness(first, later) < MIN_LIKENESS:
        return Movement.CHANGED
    return Movement.NONE


def _nose_went(baseline: Baseline, face: Face, sign: int) -> bool:
    needed = float(np.interp(sign * baseline.yaw, START_YAWS, MIN_NOSE_SHIFTS))
    return sign * face.yaw >= MIN_END_YAW and sign * (shape_of(face).nose - baseline.shape.nose) >= needed
