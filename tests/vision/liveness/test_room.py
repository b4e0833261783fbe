import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faces import needs_shared
from tests.vision.liveness.kiosk import room_of
from tests.vision.liveness.scenes import close_up, dimmed, hall, noisy, office, standing_in
from vision.faces import Box
from vision.images import Photo
from vision.liveness.room import Room

pytestmark = needs_shared
FACE = Box(230, 100, 170, 230)


def hides(frame, room):
    return Room.from_bytes(room.to_bytes()).is_hidden(Photo(frame), [FACE])


@settings(max_examples=15)
@given(st.floats(0.3, 1.3), st.floats(0.3, 1.3), st.floats(-0.15, 0.15), st.sampled_from([hall, office]))
def test_in_any_light_a_person_leaves_the_room_in_view_and_a_video_hides_it(left, right, warmth, place):
    light = np.linspace(left, right, 640)[:, None] * [1 - warmth, 1, 1 + warmth]
    room, rng = room_of(place()), np.random.default_rng(0)
    assert not hides(noisy(standing_in(place(), 1) * light, rng, 8), room)
    assert hides(noisy(close_up(1) * light, rng, 8), room)


def test_it_follows_a_move_within_five_frames():
    room = room_of(hall(), *[office()] * 5)
    assert (hides(standing_in(office(), 1), room), hides(standing_in(hall(), 1), room)) == (False, True)


@pytest.mark.parametrize(
    "passing",
    [lambda: [office()] * 3, lambda: [office(), office()[::-1]] * 5, lambda: [dimmed(office(), 0.05)] * 9],
    ids=["briefly", "moving", "a covered lens"],
)
def test_what_only_passes_does_not_take_its_place(passing):
    assert not hides(standing_in(hall(), 1), room_of(hall(), *passing()))


def test_it_keeps_only_tiny_pictures():
    assert len(room_of(hall(), office()).to_bytes()) == 1 + 2 * 32 * 24 * 3
