import cv2
import numpy as np
import pytest

from research.evaluation.trials import default_matcher
from tests.faces import COLLINS, HOPPER
from tests.vision.samples import method, photo, sample_of
from vision import pipeline
from vision.decisions import Outcome
from vision.images import Photo, encode_jpeg
from vision.methods import METHOD_NAMES
from vision.pipeline import enroll_photo, identify, samples_in
from vision.problems import Problem, UnusableImageError

SQUARE = {path: photo(path).pixels()[:512, :512] for path in (COLLINS, HOPPER)}
BLANK = np.full((512, 512, 3), 128, np.uint8)


def side_by_side(*pictures):
    return Photo(np.hstack(pictures))


def knowing_hopper(name="sface"):
    return default_matcher(method(name), {1: [sample_of(HOPPER, name)] * 2})


@pytest.mark.parametrize("name", METHOD_NAMES)
def test_every_method_names_the_enrolled_and_not_the_stranger(name):
    assert identify(knowing_hopper(name), photo(HOPPER))[0].decision.person == 1
    assert identify(knowing_hopper(name), photo(COLLINS))[0].decision.outcome is Outcome.UNKNOWN


@pytest.mark.parametrize(("cut_by", "trained"), [("sface", "lbph"), ("lbph", "sface")])
def test_a_crop_from_either_detector_trains_the_other(cut_by, trained):
    [sample] = samples_in(enroll_photo(method(cut_by), photo(HOPPER)).crop, [method(trained)])
    assert identify(default_matcher(method(trained), {1: [sample]}), photo(HOPPER))[0].decision.person == 1


def test_a_neighbour_in_a_crops_margin_is_not_taken_for_the_person():
    assert samples_in(encode_jpeg(side_by_side(SQUARE[HOPPER], BLANK, BLANK).pixels()), [method()]) == [None]


def test_a_name_goes_to_one_face_in_an_image():
    sightings = identify(knowing_hopper(), side_by_side(SQUARE[HOPPER], SQUARE[HOPPER]))
    assert sorted(sighting.decision.outcome for sighting in sightings) == ["not_sure", "recognised"]


def test_a_face_that_cannot_be_judged_says_why():
    [sighting] = identify(knowing_hopper(), Photo(cv2.GaussianBlur(SQUARE[HOPPER], (0, 0), 10)))
    assert (sighting.decision.outcome, sighting.problem) == (Outcome.UNUSABLE, Problem.BLURRED)
    assert not sighting.decision.candidates


@pytest.mark.parametrize(
    ("picture", "problem"),
    [
        (Photo(BLANK), Problem.NO_FACE),
        (side_by_side(SQUARE[HOPPER], SQUARE[HOPPER]), Problem.SEVERAL_FACES),
        (Photo(photo(HOPPER).pixels(0.16)), Problem.TOO_SMALL),
        (Photo(SQUARE[HOPPER] // 8), Problem.DARK),
    ],
)
def test_enrollment_names_its_reason(picture, problem):
    with pytest.raises(UnusableImageError, match=problem):
        enroll_photo(method(), picture)


def test_too_many_faces_are_refused(monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_FACES", 1)
    with pytest.raises(UnusableImageError, match=Problem.TOO_MANY_FACES):
        identify(knowing_hopper(), side_by_side(SQUARE[HOPPER], SQUARE[COLLINS]))
