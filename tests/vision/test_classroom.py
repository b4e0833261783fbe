import io
from dataclasses import replace

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.evaluation.trials import default_matcher
from tests.classroom import class_jpeg, class_photo, pan
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.vision.samples import blend, made_up_gallery, method, photo, sample_of
from vision.classroom import ClassMatcher, in_photo, in_video
from vision.decisions import Matcher
from vision.images import Photo, decode, turn
from vision.thresholds import default_threshold
from vision.video import read_video

SITE = 300


@pytest.fixture(scope="module")
def made_up_site():
    return Matcher(method(), made_up_gallery(range(1, SITE + 1)), default_threshold("sface", SITE))


@pytest.fixture(scope="module")
def matcher():
    """People 1 to 6 are the class, 7 is in another, and the rest are not enrolled."""
    samples = {pk: [sample_of(head_pose(pk, 1, pose)) for pose in (-30, 0, 30)] for pk in range(1, 8)}
    return ClassMatcher.of(default_matcher(method(), samples), range(1, 7))


def portraits(*people):
    return [head_pose(person, 2) for person in people]


def names(seen):
    return sorted(one.person for one in seen if one.person)


def test_a_class_has_the_threshold_of_its_own_size(made_up_site):
    assert ClassMatcher.of(made_up_site, range(1, 31)).threshold == pytest.approx(
        default_threshold("sface", 30)
    )


@given(st.sets(st.integers(1, SITE), max_size=40), st.integers(1, SITE), st.integers(1, SITE))
def test_a_face_that_is_more_like_another_s_never_gets_a_pupil_s_name(made_up_site, members, pupil, other):
    own = ClassMatcher.of(made_up_site, (members | {pupil}) - {other})
    assert own.decide([blend(*[other] * 3, *[pupil] * 2)]).person is None
    assert own.decide([blend(pupil)]).person == (None if pupil == other else pupil)


def test_someone_who_withdrew_is_not_found(made_up_site):
    assert (
        ClassMatcher.of(replace(made_up_site, hidden=frozenset({1})), [1, 2]).decide([blend(1)]).person
        is None
    )


@pytest.mark.parametrize("name", ["lbph", "eigenfaces"])
def test_other_methods_name_only_the_class(name):
    site = default_matcher(
        method(name), {1: [sample_of(HOPPER, name)] * 2, 2: [sample_of(COLLINS, name)] * 2}
    )
    own = ClassMatcher.of(site, [1])
    assert [names(in_photo(own, photo(path))) for path in (HOPPER, COLLINS)] == [[1], []]


@needs_shared
@pytest.mark.parametrize(("face", "turns"), [(64, 0), (64, 3), (28, 0), (28, 1)])
def test_pupils_are_named_once_and_nobody_else_is(matcher, face, turns):
    pixels = decode(class_jpeg(portraits(1, 2, 3, 4, 1, 7, 8, 9), face, (640, 360), across=4)).pixels()
    seen = in_photo(matcher, Photo(turn(pixels, turns)))
    assert len(seen) == 8
    assert names(seen) == [1, 2, 3, 4]


@needs_shared
def test_a_blurred_pupil_is_only_suggested(matcher):
    [seen] = in_photo(matcher, Photo(cv2.GaussianBlur(photo(head_pose(2, 2)).pixels(), (0, 0), 5.5)))
    assert (seen.person, seen.guess) == (None, 2)


@needs_shared
def test_faces_of_24_pixels_are_found(matcher):
    seen = in_photo(matcher, decode(class_jpeg(portraits(*range(1, 16)), 24)))
    assert len(seen) == 15
    assert set(names(seen)) <= set(range(1, 7))


@needs_shared
def test_a_pan_finds_those_whom_no_one_frame_holds(matcher):
    video = pan(class_photo(portraits(1, 8, 2, 7, 3), 48, (800, 160))[0], 320, seconds=3)
    assert set(names(in_video(matcher, read_video(io.BytesIO(video))))) == {1, 2, 3}
