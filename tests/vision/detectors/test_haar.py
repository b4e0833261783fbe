from concurrent.futures import ThreadPoolExecutor
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faces import COLLINS, HOPPER, LFW, head_pose, needs_shared, packaged
from vision.detectors.haar import HaarDetector, equalise
from vision.faces import POSES, Box, Search, View
from vision.images import Photo, decode
from vision.quality import PROMINENT_SHARE

detector = HaarDetector()
HOPPER_FACE = Box(90, 55, 84, 108)


def read(path):
    return decode(path.read_bytes())


@cache
def hopper():
    return read(HOPPER).pixels(0.5)


def only_face(pixels, search=Search.ALL):
    [face] = detector.detect(Photo(np.ascontiguousarray(pixels)), search)
    return face


def crop_of(pixels):
    return equalise(detector.align(Photo(pixels), only_face(pixels)))


def correlation(one, other):
    return np.corrcoef(one.ravel(), other.ravel())[0, 1]


@pytest.mark.parametrize("search", Search)
def test_a_portrait_has_one_frontal_face(search):
    face = only_face(hopper(), search)
    assert face.box.overlap(HOPPER_FACE) > 0.7
    assert face.view is View.FRONT
    assert abs(face.yaw) < 15


def test_the_landmarks_lie_on_the_eyes():
    [face] = detector.detect(read(COLLINS))
    assert np.abs(face.landmarks[:2] - [(204, 101), (247, 103)]).max() < 6


@needs_shared
def test_several_views_hit_one_face_and_are_merged():
    photo = read(head_pose(1, 1, 30))
    [face] = detector.detect(photo)
    assert len({hit.view for hit in detector.hits(photo) if hit.box.overlap(face.box) > 0.3}) > 1


@pytest.mark.parametrize("name", ["coffee.png", "rocket.jpg", "motorcycle_left.png", "text.png"])
def test_things_are_not_faces(name):
    assert detector.detect(read(packaged("scikit-image", f"skimage/data/{name}"))) == []


def test_a_group_comes_largest_first():
    group = np.full((480, 800, 3), 128, np.uint8)
    for left, scale in (0, 0.55), (150, 1.4), (520, 0.9):
        person = Photo(hopper()).pixels(scale)
        group[: person.shape[0], left : left + person.shape[1]] = person
    lefts = [face.box.x for face in detector.detect(Photo(group))]
    assert lefts == pytest.approx([150 + 1.4 * 90, 520 + 0.9 * 90, 0.55 * 90], abs=15)


def test_a_face_is_found_in_a_large_photo():
    photo = np.full((3000, 4000, 3), 128, np.uint8)
    photo[2000:2300, 3000:3256] = hopper()
    x, y, width, height = HOPPER_FACE
    assert only_face(photo).box.overlap(Box(3000 + x, 2000 + y, width, height)) > 0.7


def test_a_tight_crop_is_found_boxed_inside_and_padded():
    x, y, width, height = HOPPER_FACE
    tight = np.ascontiguousarray(hopper()[y + 8 : y + height, x : x + width])
    box = only_face(tight).box
    assert box.shared_area(Box(0, 0, width, height - 8)) == box.area
    assert crop_of(tight).shape == (100, 100)
    assert correlation(crop_of(tight)[20:, 20:80], crop_of(hopper())[20:, 20:80]) > 0.6


@pytest.mark.parametrize(("degrees", "scale"), [(12, 1), (-30, 1), (0, 2.5), (0, 0.6)])
def test_alignment_undoes_lean_and_size(degrees, scale):
    matrix = cv2.getRotationMatrix2D((128, 110), degrees, 1) * scale
    moved = cv2.warpAffine(hopper(), matrix, (round(256 * scale), round(300 * scale)))
    assert correlation(crop_of(moved), crop_of(hopper())) > 0.8


def test_a_dim_face_before_a_bright_window_is_found():
    dim = hopper() // 7
    dim[:40, :60] = 255
    assert only_face(dim, Search.NEAR).box.overlap(HOPPER_FACE) > 0.6


def test_threads_get_the_answers_of_one_caller_in_sequence():
    photos = [
        Photo(hopper()),
        Photo(hopper()[:, ::-1].copy()),
        Photo(read(COLLINS).region((100, 0, 256, 256))),
    ]

    def summary(using, photo):
        return [(face.box, face.yaw, using.align(photo, face).tobytes()) for face in using.detect(photo)]

    alone = [summary(HaarDetector(parallel=False), photo) for photo in photos]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda photo: summary(detector, photo), photos * 6)) == alone * 6
    assert all(alone)


@settings(max_examples=25)
@given(
    st.integers(0, 250),
    st.integers(0, 290),
    st.integers(1, 256),
    st.integers(1, 300),
    st.sampled_from(Search),
)
def test_any_part_of_an_image_gives_boxes_inside_it(x, y, width, height, search):
    photo = Photo(hopper()[y : y + height, x : x + width].copy())
    for face in detector.detect(photo, search):
        assert 0 < face.box.area == face.box.shared_area(Box(0, 0, photo.width, photo.height))
        assert detector.align(photo, face).shape == (100, 100)


@needs_shared
@pytest.mark.parametrize(
    ("pan", "view"), [(-90, View.LEFT), (-45, View.LEFT), (45, View.RIGHT), (90, View.RIGHT)]
)
def test_each_side_has_its_view(pan, view):
    photo = read(head_pose(1, 2, pan))
    [face] = detector.detect(photo, Search.NEAR)
    assert face.view is view
    assert view in {hit.view for hit in detector.hits(photo, Search.NEAR)}


@needs_shared
def test_yaw_follows_a_sweep():
    """A guard only: the coefficients saw this person. `fit_haar_shape --folds` measures on others."""
    yaws = [detector.detect(read(head_pose(7, 2, pan)), Search.NEAR)[0].yaw for pan in POSES]
    assert yaws == sorted(yaws)
    assert np.abs(np.subtract(yaws, POSES)).mean() < 12


@needs_shared
@pytest.mark.long
def test_photos_of_one_person_show_one_prominent_face():
    found = [detector.detect(read(path)) for path in sorted(LFW.glob("strangers/*/*.jpg"))[-500:]]
    several = [
        faces for faces in found if faces[1:] and faces[1].box.area > PROMINENT_SHARE * faces[0].box.area
    ]
    assert sum(map(bool, found)) >= 490
    assert len(several) <= 2
