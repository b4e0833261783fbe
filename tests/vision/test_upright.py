from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.evaluation.trials import default_matcher
from tests.faces import COLLINS, HOPPER, LFW, head_pose, needs_shared, packaged
from tests.vision.samples import method, photo, sample_of
from vision.faces import POSES, Box, Face, View
from vision.images import Photo, decode, turn
from vision.pipeline import enroll_photo, identify
from vision.upright import TurnedPhoto, find_faces

TURNS = [1, 2, 3]


def turned(path, turns):
    return Photo(turn(photo(path).pixels(), turns))


@given(st.integers(0, 3), st.integers(0, 8), st.integers(0, 8), st.integers(1, 12), st.integers(1, 12))
def test_a_box_turned_back_holds_the_same_pixels(turns, x, y, width, height):
    original = Photo(np.random.default_rng(0).integers(256, size=(20, 31, 3), dtype=np.uint8))
    view, box = TurnedPhoto(original, turns), Box(x, y, width, height)
    back = view.turn_back(Face(box, 0, View.FRONT, 1, np.zeros((5, 2), np.float32))).box
    np.testing.assert_array_equal(view.region(box), view.pixels()[y : y + height, x : x + width])
    np.testing.assert_array_equal(view.region(box), turn(original.region(back), turns))


@needs_shared
def test_eleven_poses_are_recognised_at_every_turn():
    matcher = default_matcher(method(), {1: [sample_of(head_pose(1, 1, pan)) for pan in POSES]})
    photos = [turned(head_pose(1, 2, pan), turns) for pan in POSES for turns in TURNS]
    assert sum([s.decision.person for s in identify(matcher, one)] == [1] for one in photos) >= 32


@needs_shared
def test_other_people_are_found_upright_at_every_turn():
    paths = sorted((LFW / "probes").glob("*/*.jpg"))[::40]
    found = [(turns, find_faces(method().detector, turned(path, turns))) for path in paths for turns in TURNS]
    assert sum([face.turns for face in faces[:1]] == [4 - turns] for turns, faces in found) >= len(found) - 1


@pytest.mark.parametrize("name", ["sface", "lbph"])
@pytest.mark.parametrize("turns", TURNS)
def test_a_turned_photo_is_stored_upright(name, turns):
    enrolled = enroll_photo(method(name), turned(HOPPER, turns))
    [face] = method().detector.detect(decode(enrolled.crop))
    assert face.turns == 0
    assert default_matcher(method(name), {1: [sample_of(HOPPER, name)]}).decide([enrolled.sample]).person == 1


@pytest.mark.parametrize("turns", TURNS)
def test_boxes_are_where_the_faces_are_in_the_photo_as_it_was_sent(turns):
    group = np.hstack([photo(path).pixels()[:512:2, :512:2] for path in (HOPPER, COLLINS, HOPPER)])
    sent, upright = Photo(turn(group, turns)), method().detector.detect(Photo(group))
    faces = find_faces(method().detector, sent)
    assert len(faces) == len(upright) == 3
    for face, expected in zip(faces, upright, strict=True):
        assert TurnedPhoto(Photo(group), turns).turn_back(face).box.overlap(expected.box) > 0.9


def test_an_upright_photo_and_a_blank_frame_are_searched_once():
    detector = Mock(wraps=method().detector)
    assert len(find_faces(detector, photo(HOPPER))) == 1
    assert find_faces(detector, Photo(np.full((480, 640, 3), 128, np.uint8)), may_be_empty=True) == []
    assert [call[0] for call in detector.method_calls] == ["survey", "survey"]


@pytest.mark.parametrize("name", ["coffee.png", "rocket.jpg", "brick.png", "chelsea.png", "coins.png"])
def test_things_are_not_faces_at_any_turn(name):
    assert find_faces(method().detector, photo(packaged("scikit-image", f"skimage/data/{name}"))) == []
