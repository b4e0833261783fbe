from functools import cache
from itertools import product

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faces import COLLINS, HOPPER, MODELS_DIR, head_pose, needs_shared
from vision.faces import POSES
from vision.hints import Hint
from vision.images import Photo, decode
from vision.methods import load_method
from vision.sweep import SAME_VIEW, Reading, Sweep, follow, guide

quick = settings(derandomize=True, deadline=None, max_examples=40)
OUT, BACK = list(range(0, 76, 15)), list(range(60, -76, -15))
ROUTES = {
    "right first": OUT + BACK,
    "left first": [-pan for pan in OUT + BACK],
    "from the left": list(POSES),
    "from the right": list(reversed(POSES)),
}


def replay(yaws, qualities=None):
    steps, sweep = [], Sweep()
    for frame, yaw in enumerate(yaws):
        steps.append(follow(sweep, Reading(frame, yaw, qualities[frame] if qualities else 0.5)))
        sweep = steps[-1].sweep
    return steps


def look(pixels, method="sface"):
    return guide(load_method(method, MODELS_DIR).detector, Sweep(), Photo(pixels), 0)


@cache
def measured(method, person, series, pan):
    return look(decode(head_pose(person, series, pan).read_bytes()).pixels(), method).yaw


def full_sweeps(method, route):
    """How many sweeps fill all eleven poses, each with the picture that was taken for it."""
    count = 0
    for person, series in product(range(1, 16), (1, 2)):
        pans = [pan for pan in route if measured(method, person, series, pan) is not None]
        poses = replay([measured(method, person, series, pan) for pan in pans])[-1].poses
        count += [pans[reading.frame] for reading in poses.values()] == list(POSES)
    return count


@needs_shared
@pytest.mark.parametrize("route", ROUTES)
def test_head_pose_sweeps_fill_all_eleven_poses_in_order(route):
    assert full_sweeps("sface", ROUTES[route]) >= 27


@needs_shared
@pytest.mark.long
@pytest.mark.parametrize(("method", "at_least"), [("sface", 27), ("lbph", 20)])
def test_the_figures_of_the_manual(method, at_least):
    counts = {name: full_sweeps(method, route) for name, route in ROUTES.items()}
    print(f"{method}, sweeps of 30 with all eleven poses in order: {counts}")
    assert min(counts.values()) >= at_least


def test_one_smooth_turn_is_guided_out_back_and_to_the_end():
    yaws = [*range(0, 76, 3), *range(72, -76, -3)]
    steps = replay(yaws)
    hints = [step.hint for step in steps]
    changes = [hint for hint, before in zip(hints, [None, *hints], strict=False) if hint != before]
    assert changes == [Hint.TURN, Hint.KEEP_TURNING, Hint.OTHER_WAY, Hint.KEEP_TURNING, Hint.DONE]
    assert steps[hints.index(Hint.OTHER_WAY)].towards == -1
    assert {pose: reading.yaw for pose, reading in steps[-1].poses.items()} == {pose: pose for pose in POSES}


def test_a_turn_that_reads_short_still_finishes():
    assert replay([*range(-57, 58, 3), 57])[-1].hint is Hint.DONE


def test_someone_who_turns_45_degrees_fills_seven_poses():
    assert list(replay(range(-45, 46, 2))[-1].poses) == list(range(-45, 46, 15))


def test_a_jump_asks_for_slower_and_the_gap_is_sent_back_for():
    steps = replay([-75, -60, -45, -30, 45, 60, 75])
    assert steps[4].hint is Hint.SLOWER
    assert (steps[-1].hint, steps[-1].towards) == (Hint.OTHER_WAY, -1)
    assert 0 not in steps[-1].poses


def test_the_sharper_frame_wins_a_pose():
    assert replay([0, 0.5, 3, 0], [0.2, 0.3, 0.9, 0.1])[-1].poses[0].frame == 2


@quick
@given(st.floats(-80, 80), st.lists(st.floats(-4.5, 4.5), min_size=1, max_size=20))
def test_a_still_face_fills_one_pose(yaw, jitter):
    [pose] = replay([yaw + noise for noise in jitter])[-1].poses
    assert abs(pose - yaw) <= 12


@quick
@given(st.lists(st.tuples(st.floats(-90, 90), st.floats(0, 1)), min_size=1, max_size=30))
def test_poses_always_hold_different_kept_frames_in_order(readings):
    last = replay(*zip(*readings, strict=True))[-1]
    yaws = [reading.yaw for reading in last.poses.values()]
    assert yaws == sorted(set(yaws))
    assert set(last.poses.values()) <= set(last.sweep.readings)


def test_a_long_sweep_stays_small():
    rng = np.random.default_rng(0)
    assert (
        len(replay(rng.uniform(-90, 90, 300), list(rng.random(300)))[-1].sweep.readings)
        <= 180 / SAME_VIEW + 1
    )


@pytest.mark.parametrize("method", ["sface", "lbph"])
def test_hints_name_what_is_wrong_with_the_picture(method):
    collins = cv2.imread(str(COLLINS))[:300, 75:375]
    hopper = cv2.resize(cv2.imread(str(HOPPER))[:512], (300, 300))
    assert look(collins, method).hint is Hint.TURN
    assert look(np.full_like(collins, 128), method).hint is Hint.NO_FACE
    assert look(np.hstack([collins, hopper]), method).hint is Hint.ONE_FACE
    assert look(collins // 10, method).hint is Hint.MORE_LIGHT


def test_a_distant_face_is_asked_closer_and_ignored_behind_a_near_one():
    far = np.pad(cv2.imread(str(COLLINS))[:300, 75:375], [(300, 300), (0, 600), (0, 0)])
    assert look(far).hint is Hint.CLOSER
    far[:600, 388:] = cv2.imread(str(HOPPER))
    assert look(far).hint is Hint.TURN
