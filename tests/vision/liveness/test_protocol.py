"""The figures of docs/head-turn.md. Run with `-m long -s` to print them."""

from itertools import permutations

import pytest

from tests.faces import needs_shared
from tests.vision.liveness.kiosk import (
    EVERYONE,
    SIZES,
    flat_attempts,
    head,
    meet,
    once_asked,
    play,
    rolled_attempts,
    site,
    turning,
)
from vision.liveness import Turn

pytestmark = [needs_shared, pytest.mark.long, pytest.mark.parametrize("method", ["sface", "lbph"])]
# Of 15 people, by the angle at which they start, counted towards the side that is asked.
MUST_PASS = {"sface": {-15: 14, 0: 14, 15: 12}, "lbph": {-15: 13, 0: 13, 15: 8}}
FRAME_SIZES = {"sface": SIZES, "lbph": SIZES[:2]}  # fewer for the slower detector


@pytest.mark.parametrize("start", [-15, 0, 15])
@pytest.mark.parametrize("turn", Turn)
def test_people_get_through_within_twenty_frames(method, turn, start):
    names = [
        play(site(method), turn, turning(person, turn.sign, start * turn.sign, repeats=4))[-1].person
        for person in EVERYONE
    ]
    assert all(name in (person, None) for person, name in zip(EVERYONE, names, strict=True))
    passed = len(names) - names.count(None)
    print(f"{method}, turning {turn} from {start}: {passed} of 15 pass")
    assert passed >= MUST_PASS[method][start]


def test_no_flat_picture_gets_through(method):
    played = {
        name: meet(site(method), turn, once_asked(frames))
        for name, turn, frames in flat_attempts(EVERYONE, 0, FRAME_SIZES[method])
    }
    challenged = sum(any(step.turn for step in steps) for steps in played.values())
    print(f"{method}: {len(played)} flat pictures, of which {challenged} were challenged")
    assert challenged >= 300
    assert [name for name, steps in played.items() if steps[-1].person] == []


def test_no_rolled_picture_gets_through(method):
    played = [
        meet(site(method), turn, once_asked(frames))
        for person in EVERYONE
        for turn, frames in rolled_attempts(person)
    ]
    challenged = sum(any(step.turn for step in steps) for steps in played)
    print(f"{method}: {len(played)} rolled pictures, of which {challenged} were challenged")
    assert {steps[-1].person for steps in played} == {None}


@pytest.mark.parametrize("turn", Turn)
def test_turning_the_wrong_way_first_never_gets_through(method, turn):
    for person in EVERYONE:
        there_and_back = turning(person, -turn.sign, repeats=1) + turning(
            person, turn.sign, -30 * turn.sign, 1
        )
        assert play(site(method), turn, there_and_back)[-1].person is None, person


def test_a_picture_swapped_for_another_head_never_gets_through(method):
    """The owner of the picture is alone on the site, which gives the loosest threshold and no rival."""
    for owner, other in permutations(EVERYONE, 2):
        turn = list(Turn)[(owner + other) % 2]
        frames = [head(owner), *turning(other, turn.sign, start=30 * turn.sign, repeats=1)]
        assert play(site(method, (owner,)), turn, frames)[-1].person is None, (owner, other)


def test_an_enrolled_head_that_is_swapped_in_midway_does_not_get_through_either(method):
    for owner in EVERYONE:
        other, turn = owner % len(EVERYONE) + 1, list(Turn)[owner % 2]
        frames = [head(owner), *turning(other, turn.sign, start=15 * turn.sign, repeats=1)]
        assert play(site(method), turn, frames)[-1].person is None, (owner, other)
