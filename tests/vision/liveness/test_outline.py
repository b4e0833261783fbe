import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faces import needs_shared
from tests.vision.liveness.kiosk import room_of
from tests.vision.liveness.scenes import BEZELS, Phone, close_up, hall
from vision.faces import Box
from vision.images import Photo
from vision.liveness.outline import Outline, outline


@needs_shared
@settings(max_examples=30)
@given(st.floats(0.5, 0.85), st.integers(5, 25), st.sampled_from(BEZELS[::3]), st.floats(-6, 6))
def test_a_phone_in_view_has_a_closed_outline(height, bezel, colour, roll):
    frame = Phone(height, bezel=bezel, colour=colour, roll=roll).showing(close_up(1), hall())
    face = Box(*(round(n) for n in (320 - 90 * height, 240 - 140 * height, 170 * height, 230 * height)))
    assert outline(Photo(frame), face, room_of(hall()).picture) is Outline.CLOSED


def test_a_hatch_that_the_empty_room_has_too_is_no_phone():
    hatch = cv2.rectangle(np.full((480, 640, 3), 70, np.uint8), (120, 50), (520, 420), (190, 190, 190), -1)
    frame, face = cv2.circle(hatch.copy(), (320, 220), 70, (90, 110, 160), -1), Box(250, 150, 140, 140)
    assert outline(Photo(frame), face, None) is Outline.CLOSED
    assert outline(Photo(frame), face, room_of(hatch).picture) is Outline.NONE


@given(st.integers(32, 700), st.integers(32, 700), st.data())
def test_any_face_in_any_blank_frame_has_none(width, height, data):
    x, y = data.draw(st.integers(0, width - 1)), data.draw(st.integers(0, height - 1))
    face = Box(x, y, data.draw(st.integers(1, width - x)), data.draw(st.integers(1, height - y)))
    assert outline(Photo(np.full((height, width, 3), 99, np.uint8)), face, None) is Outline.NONE
