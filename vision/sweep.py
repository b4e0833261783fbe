"""Guided capture: from one continuous turn of the head to the best frame for each pose.

For a live turn, the caller holds the frames, and hands each `Guidance.sweep` back with the next.
Measured yaw is noisy and falls short at wide angles, so poses are not fixed slots: after every frame, the
readings are assigned to the poses afresh, in order.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vision.faces import POSES, Detector, Face, Search
from vision.hints import REMEDIES, Hint, is_near
from vision.images import Photo, encode_jpeg
from vision.pipeline import usable_face
from vision.problems import Problem, UnusableImageError
from vision.quality import MIN_ENROLLED_SIZE, Quality, assess, main_face

# All in degrees of measured yaw.
TOLERANCE = 22  # between a pose and the frame that fills it
REACH = {0: 7.5, 15: 7.5, 30: 7.5, 45: 10, 60: 12, 75: 21}  # how near the turn must have come to a pose
SPAN_PER_POSE = 10  # each further pose needs this much more turn, which a still face's jitter never gives
SAME_VIEW = 1.5
MOVED = 5
TOO_FAST = 28  # from one frame to the next
QUALITY_WORTH = 15  # the weight of quality against the error in yaw, when choosing a frame

DARK_ROOM = 40  # grey level; with nothing brighter in view, the dark is why no face is found
FILMED_RATE, FILMED_SIDE = 15, 1280  # a video is read at so many frames a second, and this size at most


class Reading(NamedTuple):
    frame: int  # the caller's number for it
    yaw: float
    quality: float


@dataclass(frozen=True)
class Sweep:
    readings: tuple[Reading, ...] = ()  # the frames worth keeping
    yaw: float | None = None  # where the head last moved to
    heading: int = 0  # the sign of that move


@dataclass(frozen=True)
class Guidance:
    sweep: Sweep
    hint: Hint
    poses: dict[int, Reading]  # those that are filled
    yaw: float | None = None  # None when the frame could not be used
    towards: int = 0  # the way to turn, as the sign of yaw


def guide(detector: Detector, sweep: Sweep, photo: Photo, frame: int) -> Guidance:
    try:
        reading = _read(detector, photo, frame)
    except UnusableImageError as error:
        poses = assign(sweep.readings)
        return Guidance(sweep, Hint.DONE if len(poses) == len(POSES) else REMEDIES[error.problem], poses)
    return follow(sweep, reading)


def _read(detector: Detector, photo: Photo, frame: int) -> Reading:
    faces = detector.detect(photo, Search.NEAR)
    if not faces and np.percentile(photo.pixels(0.125), 95) < DARK_ROOM:
        raise UnusableImageError(Problem.DARK)
    face = main_face(faces)
    if not is_near(photo, face):
        raise UnusableImageError(Problem.TOO_SMALL)
    quality = assess(photo, face)
    if quality.problem:
        raise UnusableImageError(quality.problem)
    return _reading(frame, face, quality)


def _reading(frame: int, face: Face, quality: Quality) -> Reading:
    return Reading(frame, round(face.yaw, 1), round(quality.score, 3))


def filmed_poses(detector: Detector, frames: Iterable[Photo]) -> dict[int, bytes]:
    """The JPEG that fills each pose of a filmed turn, or `UnusableImageError` with the reason for none.

    Nobody can be asked to come closer, so a face counts at any size at which a photo's would.
    """
    sweep, poses, usable = Sweep(), {}, 0
    kept: dict[int, bytes] = {}
    problems: Counter[Problem] = Counter()
    for frame, whole in enumerate(frames):
        photo = Photo(whole.within(FILMED_SIDE))
        try:
            face, quality = usable_face(detector, photo, MIN_ENROLLED_SIZE, may_be_empty=True)
        except UnusableImageError as error:
            problems[error.problem] += 1
            continue
        step = follow(sweep, _reading(frame, face, quality))
        sweep, poses, usable = step.sweep, step.poses, usable + 1
        kept = {one.frame: kept.get(one.frame) or encode_jpeg(photo.pixels()) for one in sweep.readings}
        if step.hint is Hint.DONE:
            break
    if problems[Problem.SEVERAL_FACES] > usable:  # someone who is alone in a few frames may be a bystander
        raise UnusableImageError(Problem.SEVERAL_FACES)
    if not poses:
        del problems[Problem.NO_FACE]  # "too dark" or "blurred" helps more than "no face"
        raise UnusableImageError(max(problems, key=problems.__getitem__, default=Problem.NO_FACE))
    return {pose: kept[reading.frame] for pose, reading in poses.items()}


def follow(before: Sweep, reading: Reading) -> Guidance:
    """Add one reading, and say what to do next."""
    yaw = reading.yaw
    move = 0 if before.yaw is None else yaw - before.yaw
    sweep = replace(before, readings=_keep_best(before.readings, reading))
    if before.yaw is None or abs(move) >= MOVED:
        sweep = replace(sweep, yaw=yaw, heading=int(np.sign(move)))
    poses = assign(sweep.readings)
    missing = [pose for pose in POSES if pose not in poses]
    # The last pose is filled before the head gets there. While it turns outwards, better frames will come.
    outwards = 0 < sweep.heading * yaw < POSES[-1] - MOVED and all(
        sweep.heading * (yaw - earlier.yaw) >= SAME_VIEW for earlier in before.readings
    )
    if not missing and not outwards:
        return Guidance(sweep, Hint.DONE, poses, yaw)
    if outwards or any(sweep.heading * (pose - yaw) > 0 for pose in missing):
        return Guidance(
            sweep, Hint.SLOWER if abs(move) > TOO_FAST else Hint.KEEP_TURNING, poses, yaw, sweep.heading
        )
    if sweep.heading:
        return Guidance(sweep, Hint.OTHER_WAY, poses, yaw, -sweep.heading)
    return Guidance(sweep, Hint.TURN, poses, yaw, -1 if yaw > POSES[-2] else 1)


def _keep_best(readings: Sequence[Reading], new: Reading) -> tuple[Reading, ...]:
    """Of frames with the same view, only the best. So a sweep of any length stays small."""
    alike = [reading for reading in readings if abs(reading.yaw - new.yaw) < SAME_VIEW]
    if len(alike) > 1 or (alike and alike[0].quality >= new.quality):
        return tuple(readings)
    return (*(reading for reading in readings if reading not in alike), new)


def assign(readings: Sequence[Reading]) -> dict[int, Reading]:
    """Assigns frames to poses by dynamic programming, keeping both in order of yaw.

    It fills as many poses as possible, and then prefers the frames with the nearest yaw and the best quality.
    """
    ordered = sorted(readings, key=lambda reading: reading.yaw)
    # best[i] is the cheapest assignment of the poses so far to the first i readings.
    best: list[tuple[float, dict[int, Reading]]] = [(0, {})] * (len(ordered) + 1)
    for pose in _poses_shown(ordered):
        row = best[:1]
        for index, reading in enumerate(ordered):
            options = [row[index], best[index + 1]]
            if (error := abs(reading.yaw - pose)) <= TOLERANCE:
                cost, filled = best[index]
                cost += error**2 / MOVED - QUALITY_WORTH * reading.quality
                options.append((cost, filled | {pose: reading}))
            row.append(min(options, key=lambda option: (-len(option[1]), option[0])))
        best = row
    return best[-1][1]


def _poses_shown(ordered: Sequence[Reading]) -> list[int]:
    """The poses that the head has come near, and no more of them than its movement can account for."""
    if not ordered:
        return []
    low, high = ordered[0].yaw, ordered[-1].yaw
    gaps = {pose: max(low - pose, pose - high) for pose in POSES}
    near = sorted((pose for pose in POSES if gaps[pose] <= REACH[abs(pose)]), key=gaps.__getitem__)
    return sorted(near[: 1 + int((high - low) / SPAN_PER_POSE)])
