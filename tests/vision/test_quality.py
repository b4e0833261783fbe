import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.faces import COLLINS, HOPPER, PHOTOS, needs_shared
from tests.vision.samples import method, photo
from vision.faces import Box, Face, View
from vision.images import Photo
from vision.problems import Problem, UnusableImageError
from vision.quality import assess, main_face

PORTRAIT = photo(COLLINS)


def face_at(*box):
    return Face(Box(*box), 0.0, View.FRONT, 1.0)


def judged(change, detector="sface"):
    """The portrait's quality after a change that leaves the face where it is."""
    face = method(detector).detector.detect(PORTRAIT)[0]
    pixels = change(PORTRAIT.pixels().astype(np.float32))
    return assess(Photo(pixels.clip(0, 255).astype(np.uint8)), face)


def noisy(pixels):
    return pixels + np.random.default_rng(0).normal(0, 6, pixels.shape)


@pytest.mark.parametrize("detector", ["sface", "lbph"])
@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda pixels: pixels, None),
        (lambda pixels: noisy(cv2.GaussianBlur(pixels, (0, 0), 1.2) * 0.4), None),  # a poor webcam
        (lambda pixels: pixels * 0.1, Problem.DARK),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 5), Problem.BLURRED),
        (lambda pixels: noisy(cv2.GaussianBlur(pixels, (0, 0), 6)), Problem.BLURRED),
        (lambda pixels: np.full_like(pixels, 200), Problem.BLURRED),
    ],
)
def test_each_fault_is_named(change, problem, detector):
    assert judged(change, detector).problem is problem


def test_a_darker_face_in_the_same_focus_scores_the_same():
    assert judged(lambda pixels: pixels * 0.35).score == pytest.approx(judged(lambda p: p).score, abs=0.03)


def test_motion_lowers_the_score():
    scores = [judged(lambda pixels, n=length: cv2.blur(pixels, (n, 1))).score for length in (1, 5, 9)]
    assert scores[0] > scores[1] > scores[2]


def test_an_enlarged_close_up_is_not_blurred():
    large = Photo(cv2.resize(photo(HOPPER).pixels(), None, fx=4, fy=4))
    assert assess(large, method().detector.detect(large)[0]).problem is None


@needs_shared
def test_every_saved_form_of_a_photo_passes():
    for path in (PHOTOS / "same").iterdir():
        picture = photo(path)
        assert assess(picture, method().detector.detect(picture)[0]).score > 0.5, path.name


@given(st.integers(0, 511), st.integers(0, 511), st.integers(0, 512), st.integers(0, 512))
def test_any_box_gets_a_score_or_a_problem(x, y, width, height):
    quality = assess(PORTRAIT, face_at(x, y, width, height))
    assert quality.score == 0 if quality.problem else 0 < quality.score <= 1
    assert max(width, height) >= 32 or quality.problem is Problem.TOO_SMALL


def test_the_main_face_stands_out_from_the_background():
    near, far, beside = face_at(0, 0, 100, 100), face_at(200, 0, 40, 40), face_at(200, 0, 80, 80)
    assert main_face([far, near]) is near
    for faces, problem in (([], Problem.NO_FACE), ([near, beside], Problem.SEVERAL_FACES)):
        with pytest.raises(UnusableImageError, match=problem):
            main_face(faces)
