"""Each sign, and what follows from it, on a few people. `test_figures.py` counts all of them."""

from functools import partial

import cv2
import numpy as np
import pytest

from tests.faces import SCREENS, needs_shared
from tests.vision.liveness import kiosk
from tests.vision.liveness.kiosk import (
    exempt,
    head,
    matcher_of,
    passive_check,
    play,
    room_of,
    turning,
    turns_asked,
)
from tests.vision.liveness.scenes import Phone, close_up, grey, hall, standing_in
from tests.vision.liveness.visitors import Obeying, swapping
from vision.hints import Hint
from vision.images import decode
from vision.liveness import Attempt, Plan, Reason, Sign, Standing, Turn

pytestmark = needs_shared
PEOPLE = (1, 2, 3)
visit = partial(kiosk.visit, people=PEOPLE)


def attempt(frames, start=Turn.RIGHT, **options):
    return play(kiosk.site("sface", PEOPLE), start, frames, **options)


def kept_failing(person):
    return Standing(kept_failing=True)


def in_the_hall(pan):
    return standing_in(hall(), 1, pan)


def test_with_no_doubt_the_first_frame_is_asked_for_one_turn():
    steps = visit(in_the_hall, Obeying(), room=room_of(hall()))
    assert turns_asked(steps) == [steps[0].turn]
    assert (steps[-1].person, steps[-1].doubts, steps[-1].strip) == (1, (), b"")


class TestTheWayBetween:
    def test_two_stills_are_asked_again_and_never_pass(self):
        steps = visit(partial(head, 1), swapping())
        assert Hint.SLOWER in {step.hint for step in steps}
        assert steps[-1].reason is Reason.NO_TURN

    def test_a_turn_that_was_too_quick_is_asked_for_again(self):
        steps = attempt([head(1), head(1, 45), head(1, 15), *[head(1)] * 4, *turning(1, 1, repeats=1)])
        assert turns_asked(steps) == [Turn.RIGHT] * 2
        assert (steps[-1].person, steps[-1].doubts) == (1, ())

    @pytest.mark.parametrize("person", PEOPLE)
    def test_one_still_that_fades_or_slides_into_the_other_has_none(self, person):
        front, side, shares = head(person), head(person, 45), np.linspace(0, 1, 11)
        fading = [cv2.addWeighted(front, 1 - share, side, share, 0) for share in shares]
        sliding = [np.hstack([front, side])[:, round(384 * share) :][:, :384] for share in shares]
        assert [attempt(frames)[-1].person for frames in (fading, sliding)] == [None, None]


class TestTheLongerChallenge:
    @pytest.mark.parametrize("fps", [5, 1000])
    def test_a_hidden_room_asks_for_three_turns_and_marks_the_entry(self, fps):
        steps = visit(partial(close_up, 1), Obeying(reaction=2), fps=fps, room=room_of(hall()))
        assert tuple(turns_asked(steps)) == steps[0].attempt.plan.turns
        assert {step.turns_left for step in steps} == {None, 2, 1}
        assert (steps[-1].person, steps[-1].doubts) == (1, (Sign.ROOM_HIDDEN,))
        assert decode(steps[-1].strip).width == 4 * 320

    def test_a_slow_answer_passes_only_without_doubt(self):
        slow = partial(visit, partial(head, 1), fps=2)
        assert slow(Obeying(reaction=8))[-1].person == 1
        assert slow(Obeying(reaction=8), standing_of=kept_failing)[-1].reason is Reason.NO_TURN

    def test_a_turn_during_a_pause_ends_it(self):
        frames = [head(1, pan) for pan in (0, 15, 30, 45, 30, 15, 0, 15, 30, 45)]
        assert attempt(frames, standing_of=kept_failing)[-1].reason is Reason.EARLY_TURN

    def test_a_head_that_turns_before_it_is_asked_is_doubted_even_after_hiding(self):
        sweeping = [head(1, pan) for pan in (-30, -15, 0, 15, 30, 45)]
        steps = attempt([*sweeping, *[np.zeros_like(head(1))] * 7, head(1)])
        assert turns_asked(steps[:-1]) == []
        assert steps[-1].attempt.doubts == (Sign.EARLY_TURN,)

    def test_the_next_person_inherits_no_doubt(self):
        steps = attempt(
            [head(1), *turning(2, 1)], standing_of=lambda person: Standing(kept_failing=person == 1)
        )
        assert (steps[-1].person, steps[-1].doubts) == (2, ())

    def test_a_plan_of_one_turn_accepts_with_its_doubts(self):
        last = attempt(turning(1, 1), Attempt(Plan((Turn.RIGHT,))), standing_of=kept_failing)[-1]
        assert (last.person, last.doubts) == (1, (Sign.FAILED_ATTEMPTS,))

    def test_a_poor_picture_gets_a_hint_and_never_a_refusal(self):
        steps = visit(lambda pan: grey(close_up(3, pan)), Obeying())
        assert Hint.MORE_LIGHT in {step.hint for step in steps}
        assert (steps[-1].person, steps[-1].doubts) == (3, (Sign.LOOKS_FAKE,))


class TestFakesInView:
    @pytest.mark.parametrize("method", ["sface", "lbph"])
    def test_a_phone_that_follows_the_arrow_is_refused(self, method):
        last = visit(lambda pan: Phone().showing(close_up(1, pan), hall()), Obeying(), method=method)[-1]
        assert (last.reason, last.doubts) == (Reason.FAKE, (Sign.LOOKS_FAKE,))
        assert last.strip

    @pytest.mark.parametrize(("name", "reason"), [("real", None), ("tablet", Reason.FAKE)])
    def test_someone_exempt_is_guarded_against_filmed_fakes(self, name, reason):
        file = SCREENS / f"{name}.jpg"
        frames = [decode(file.read_bytes()).pixels()] * 10
        last = play(
            matcher_of("sface", {1: [file]}),
            Turn.LEFT,
            frames,
            standing_of=exempt,
            passive_check=passive_check(),
        )[-1]
        assert (last.finished, last.reason) == (True, reason)

    def test_someone_exempt_is_checked_in_with_their_doubts(self):
        steps = visit(partial(close_up, 1), Obeying(), room=room_of(hall()), standing_of=exempt)
        assert (turns_asked(steps), steps[-1].person, steps[-1].doubts) == ([], 1, (Sign.ROOM_HIDDEN,))


def queueing(pan):
    frame = in_the_hall(pan)
    frame[40:240, :150], frame[60:260, 490:] = (
        cv2.resize(head(other)[:, 84:300], (150, 200)) for other in (4, 5)
    )
    return frame


def test_a_queue_behind_the_person_is_no_doubt():
    last = visit(queueing, Obeying(), room=room_of(hall()))[-1]
    assert (last.person, last.doubts) == (1, ())


def test_the_strip_shows_the_whole_frame_with_no_other_face():
    strip = visit(queueing, Obeying(), standing_of=kept_failing)[-1].strip
    first = decode(cv2.imencode(".png", cv2.resize(decode(strip).pixels()[:, :320], (640, 480)))[1].tobytes())
    detector = kiosk.site("sface", PEOPLE).method.detector
    assert len(detector.detect(decode(cv2.imencode(".png", queueing(0))[1].tobytes()))) == 3
    [face] = detector.detect(first)
    assert face.box.x < 320 < face.box.x + face.box.width
