import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faces import COLLINS, HOPPER
from tests.vision.liveness.pictures import Hold, film
from vision.liveness.flatness import flatness
from vision.liveness.sides import MARGIN
from vision.liveness.turning import MAX_FLATNESS

PORTRAIT = cv2.imread(str(COLLINS))[48:198, 150:300]


def view(picture, hold):
    grey = cv2.cvtColor(film(picture, hold, (256, 256)), cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (64, 64), interpolation=cv2.INTER_AREA)


FIRST = view(PORTRAIT, Hold())[MARGIN:-MARGIN, MARGIN:-MARGIN]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(-55, 55), st.floats(-15, 15), st.floats(-5, 5), st.floats(-60, 60))
def test_a_moved_sheet_is_flat(turn, tilt, roll, bend):
    assert flatness(FIRST, view(PORTRAIT, Hold(turn, tilt, roll, bend))) > MAX_FLATNESS


def test_no_warp_turns_one_face_into_another():
    assert flatness(FIRST, view(cv2.imread(str(HOPPER))[50:400, 90:440], Hold())) < MAX_FLATNESS


def test_a_blank_view_gives_a_number():
    assert flatness(np.zeros_like(FIRST), np.zeros((64, 64), np.uint8)) == 0
