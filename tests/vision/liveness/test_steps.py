from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.faces import COLLINS, HOPPER, needs_shared
from tests.vision.liveness.kiosk import (
    exempt,
    head,
    held_up,
    matcher_of,
    meet,
    once_asked,
    plan_of,
    play,
    rolled_attempts,
    site,
    turning,
)
from tests.vision.liveness.pictures import Hold, film, movements
from vision.hints import Hint
from vision.liveness import Attempt, Plan, Reason, State, Turn
from vision.liveness.steps import MAX_ABSENT, MAX_FRAMES

PEOPLE = (1, 2, 3)
EMPTY = np.full((288, 384, 3), 128, np.uint8)
both_methods = pytest.mark.parametrize("method", ["sface", "lbph"])
both_ways = pytest.mark.parametrize("turn", Turn)


def attempt(frames, turn=Turn.RIGHT, method="sface", **options):
    return play(site(method, PEOPLE), turn, frames, **options)


def behind(frame, person):
    """The frame, with someone else some way behind."""
    wide = np.hstack([frame, EMPTY[:, :144]])
    wide[:108, 384:] = cv2.resize(head(person), (144, 108), interpolation=cv2.INTER_AREA)
    return wide


def test_the_sides_and_the_moments_are_random():
    plans = [Plan.draw() for _ in range(128)]
    assert {"".join(turn[0] for turn in plan.turns) for plan in plans} == {"llr", "lrr", "rll", "rrl"}
    assert len({plan.pauses for plan in plans}) == len(plans)


@both_methods
def test_a_portrait_is_challenged_and_never_accepted(method):
    matcher = matcher_of(method, {1: [COLLINS], 2: [HOPPER]})
    rng = np.random.default_rng(0)
    picture = cv2.imread(str(COLLINS))[:256, 50:400]
    for name, (first, last) in movements(rng, Turn.LEFT.sign).items():
        steps = play(matcher, Turn.LEFT, [picture, *held_up(picture, first, last, rng, (384, 288))])
        assert (steps[0].state, steps[0].turn) == (State.CHALLENGE, Turn.LEFT)
        assert {step.person for step in steps} == {None}, name


@both_methods
def test_someone_exempt_is_accepted_without_a_turn(method):
    matcher = matcher_of(method, {1: [COLLINS], 2: [HOPPER]})
    steps = play(matcher, Turn.LEFT, [cv2.imread(str(HOPPER))] * 3, standing_of=exempt)
    assert [(step.state, step.person) for step in steps] == [(State.SEARCHING, None), (State.ACCEPTED, 2)]


def test_a_still_picture_ends_in_a_rejection():
    picture = cv2.imread(str(COLLINS))[:256, 100:356]
    steps = play(matcher_of("sface", {1: [COLLINS]}), Turn.LEFT, [picture] * (MAX_FRAMES + 1))
    assert (steps[-1].state, steps[-1].reason) == (State.REJECTED, Reason.NO_TURN)


def test_a_stranger_is_never_challenged():
    steps = play(matcher_of("sface", {1: [COLLINS]}), Turn.LEFT, [cv2.imread(str(HOPPER))] * 20)
    assert {step.turn for step in steps} == {None}
    assert (steps[-1].state, steps[-1].reason) == (State.REJECTED, Reason.UNKNOWN)


@needs_shared
class TestWithHeads:
    @both_methods
    @both_ways
    def test_a_turn_is_accepted_and_only_then_named(self, method, turn):
        *waiting, last = attempt(turning(1, turn.sign), turn, method)
        assert {(step.state, step.turn, step.person) for step in waiting} == {(State.CHALLENGE, turn, None)}
        assert (last.state, last.person) == (State.ACCEPTED, 1)
        assert 0 < last.distance <= site(method, PEOPLE).threshold
        assert last.attempt == Attempt(plan_of(turn)), "a finished attempt keeps nothing of the face"

    def test_only_the_first_and_the_last_frame_are_identified(self, monkeypatch):
        method, calls = site("sface", PEOPLE).method, []
        extract = method.extract
        monkeypatch.setattr(method, "extract", lambda aligned: calls.append(1) or extract(aligned))
        assert attempt(turning(2, 1))[-1].person == 2
        assert len(calls) == 2

    @pytest.mark.parametrize("start", [-45, -30, -15, 15])
    def test_someone_may_arrive_looking_aside(self, start):
        arriving = [head(2, pan) for pan in range(start, 0, 15) for _ in range(2)]
        steps = attempt([*arriving, *[head(2, max(start, 0))] * 3, *turning(2, 1, max(start, 0), repeats=2)])
        assert (steps[-1].person, steps[-1].doubts) == (2, ())

    @both_ways
    def test_turning_both_ways_does_not_pass(self, turn):
        last = attempt(turning(1, -turn.sign) + turning(1, turn.sign), turn)[-1]
        assert (last.state, last.reason) == (State.REJECTED, Reason.WRONG_WAY)

    def test_hiding_the_face_starts_again_with_the_same_direction(self):
        steps = attempt([head(1), *[EMPTY] * (MAX_ABSENT + 1), head(1)])
        assert (steps[-2].state, steps[-2].attempt.person) == (State.SEARCHING, None)
        assert steps[0].turn == steps[-1].turn == Turn.RIGHT

    def test_a_frame_without_the_face_does_not_lose_the_turn(self):
        assert attempt([head(1), head(1, 15), EMPTY, head(1, 45)])[-1].person == 1

    @both_methods
    @pytest.mark.parametrize("other", [2, 9], ids=["enrolled", "stranger"])
    def test_another_turning_head_does_not_pass_for_a_picture(self, method, other):
        steps = attempt([head(1), *turning(other, 1, start=15)], method=method)
        assert 1 not in {step.person for step in steps}

    @pytest.mark.parametrize("person", [6, 13])
    @both_ways
    def test_a_picture_suddenly_half_covered_is_no_turn(self, person, turn):
        picture = head(person)
        for share in np.arange(0.36, 0.56, 0.015):
            frames = [picture, film(picture, Hold(cover=turn.sign * share), (384, 288))]
            assert play(site("sface", (person,)), turn, frames)[-1].person is None, share

    @pytest.mark.parametrize("person", [3, 8])
    def test_a_rolled_picture_that_is_spun_is_no_turn(self, person):
        for turn, frames in rolled_attempts(person):
            steps = meet(site("sface", (person,)), turn, once_asked(frames))
            assert any(step.turn for step in steps)
            assert steps[-1].person is None

    def test_the_next_person_takes_over(self):
        assert attempt([head(1), *turning(2, 1)])[-1].person == 2

    def test_faces_that_keep_changing_are_rejected(self):
        assert attempt([head(1), head(2)] * 4)[-1].reason is Reason.FACE_CHANGED

    def test_someone_behind_is_ignored(self):
        assert attempt([behind(frame, 2) for frame in turning(1, 1)])[-1].person == 1
        steps = attempt([behind(frame, 2) for frame in [*turning(9, 1, end=15), EMPTY, EMPTY]])
        assert {step.attempt.person for step in steps} == {None}

    def test_someone_far_away_is_not_checked_in(self):
        far = [np.pad(frame, [(400, 400), (0, 800), (0, 0)]) for frame in turning(1, 1, repeats=1)]
        steps = attempt(far, standing_of=exempt)
        assert {(step.state, step.hint) for step in steps} <= {
            (State.SEARCHING, Hint.CLOSER),
            (State.SEARCHING, Hint.NO_FACE),
        }

    def test_someone_erased_during_the_challenge_is_not_accepted(self):
        begun = attempt([head(1)])[-1].attempt
        without = replace(site("sface", PEOPLE), hidden=frozenset({1}))
        assert {step.person for step in play(without, begun, turning(1, 1))} == {None}
