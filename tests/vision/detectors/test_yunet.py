from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faces import COLLINS, HOPPER, MODELS_DIR, ORL, PHOTOS, head_pose, needs_shared, packaged
from vision.faces import Box, Search, View
from vision.images import Photo, decode, encode_jpeg
from vision.methods import load_method

HOPPER_FACE, COLLINS_HEAD = Box(168, 105, 190, 230), Box(135, 10, 180, 220)


def read(path):
    return decode(path.read_bytes())


def detect(photo, search=Search.ALL):
    return load_method("sface", MODELS_DIR).detector.detect(photo, search)


def embedding(photo):
    method = load_method("sface", MODELS_DIR)
    [face] = detect(photo)
    return method.extract(method.detector.align(photo, face))


def scene(width, height, *pictures):
    pixels = np.full((height, width, 3), 120, np.uint8)
    for x, y, picture in pictures:
        pixels[y : y + len(picture), x : x + picture.shape[1]] = picture
    return decode(encode_jpeg(pixels))


@pytest.mark.parametrize("search", Search)
def test_a_portrait_has_one_frontal_face(search):
    [face] = detect(read(HOPPER), search)
    assert face.box.overlap(HOPPER_FACE) > 0.7
    assert face.view is View.FRONT
    left_eye, right_eye, nose, left_corner, right_corner = face.landmarks
    assert left_eye[0] < nose[0] < right_eye[0]
    assert left_eye[1] < nose[1] < left_corner[1]
    assert left_corner[0] < right_corner[0]


@pytest.mark.parametrize("name", ["coffee.png", "rocket.jpg", "brick.png", "chelsea.png", "coins.png"])
def test_things_are_not_faces(name):
    assert detect(read(packaged("scikit-image", f"skimage/data/{name}"))) == []


@pytest.mark.parametrize("scale", [0.25, 1, 1.5, 4, 10])
def test_a_face_that_fills_the_image_is_found_at_any_size(scale):
    tight = Photo(read(HOPPER).region(HOPPER_FACE, scale))
    assert embedding(tight) @ embedding(read(HOPPER)) > 0.8


def test_every_small_face_of_a_large_group_is_found_once():
    head = read(COLLINS).region(COLLINS_HEAD, 0.45)  # a face 50 pixels high
    places = [(x + y // 9, y) for x in range(10, 3600, 311) for y in range(20, 2900, 353)]
    faces = detect(scene(4000, 3000, *((x, y, head) for x, y in places)))
    assert len(faces) == len(places)
    assert all(any(Box(x, y, 81, 99).overlap(face.box) > 0.15 for face in faces) for x, y in places)


def test_a_small_face_is_found_beside_a_huge_one():
    huge, small = read(HOPPER).region(HOPPER_FACE, 4.6), read(COLLINS).region(COLLINS_HEAD, 0.45)
    first, second = detect(scene(1920, 1080, (300, 0, huge), (1300, 500, small)))
    assert first.box.height > 800
    assert second.box.overlap(Box(1300, 500, 81, 99)) > 0.15


@pytest.mark.parametrize("degrees", [-35, 35, 180])
def test_a_leaning_or_upside_down_face_is_aligned_upright(degrees):
    turned = cv2.warpAffine(
        read(HOPPER).pixels(), cv2.getRotationMatrix2D((260, 260), degrees, 1), (512, 512)
    )
    assert embedding(Photo(turned)) @ embedding(read(HOPPER)) > 0.85


@settings(max_examples=60)
@given(
    st.integers(0, 280),
    st.integers(0, 230),
    st.integers(1, 400),
    st.integers(1, 400),
    st.sampled_from(Search),
)
def test_any_cut_of_a_portrait_gives_boxes_inside_it(x, y, width, height, search):
    photo = Photo(read(HOPPER).region((x, y, width, height)))
    for face in detect(photo, search):
        assert face.box.shared_area(Box(0, 0, width, height)) == face.box.area > 0
        assert load_method("sface", MODELS_DIR).detector.align(photo, face).shape == (112, 112, 3)


@pytest.mark.parametrize("shape", [(1, 1), (1, 30_000), (30_000, 1), (65, 1100)])
@pytest.mark.parametrize("search", Search)
def test_odd_shapes_have_no_faces(shape, search):
    assert detect(Photo(np.zeros((*shape, 3), np.uint8)), search) == []


def test_threads_get_the_same_results_as_one_alone():
    photos = [Photo(read(path).pixels(scale)) for path in (HOPPER, COLLINS) for scale in (0.6, 1, 1.4)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(embedding, photos * 4))
    np.testing.assert_array_equal(together, [embedding(photo) for photo in photos] * 4)


@needs_shared
def test_every_shared_way_of_saving_gives_the_reference_face():
    reference = embedding(read(PHOTOS / "reference.jpg"))
    similarities = {path.name: embedding(read(path)) @ reference for path in (PHOTOS / "same").iterdir()}
    assert min(similarities.values()) > 0.8, similarities


@needs_shared
def test_nine_in_ten_grey_crops_with_nothing_round_the_face_are_found():
    found, paths = 0, [head_pose(person, 2, pan) for person in range(1, 16) for pan in range(-90, 91, 15)]
    for path in paths:
        x, y, width, height = map(int, path.with_suffix(".txt").read_text().split()[-4:])
        grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        crop = grey[max(y - height // 2, 0) : y + height // 2, max(x - width // 2, 0) : x + width // 2]
        found += len(detect(Photo(cv2.cvtColor(crop, cv2.COLOR_GRAY2BGR)))) == 1
    assert found >= 0.9 * len(paths)


@needs_shared
def test_tight_orl_crops_each_have_one_face():
    assert {len(detect(read(path))) for path in sorted(ORL.glob("s*/*.pgm"))[::3]} == {1}


@needs_shared
@pytest.mark.parametrize("search", Search)
def test_yaw_follows_the_turn_out_to_full_profile(search):
    """These people were in the fit; research/fitting/fit_yunet_yaw.py measures people who were not."""
    pans = range(-90, 91, 30)
    yaws = np.array(
        [[detect(read(head_pose(p, 2, pan)), search)[0].yaw for pan in pans] for p in range(1, 16)]
    )
    assert np.abs(yaws - pans).mean() < 8
    assert (np.diff(yaws[:, 1:-1]) > 0).all()
    assert np.abs(yaws[:, [0, -1]]).mean() > 80


@needs_shared
@pytest.mark.parametrize("pan", [15, 45, 75])
def test_a_mirror_negates_yaw(pan):
    photo = read(head_pose(3, 1, pan))
    [face], [mirrored] = detect(photo), detect(Photo(cv2.flip(photo.pixels(), 1)))
    assert mirrored.yaw == pytest.approx(-face.yaw, abs=5)
