import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.images import Photo, decode, encode_jpeg


def with_dot(width, height, x, y, radius):
    pixels = np.zeros((height, width, 3), np.uint8)
    pixels[y - radius : y + radius, x - radius : x + radius] = 255
    return pixels


def dot_centre(pixels):
    moments = cv2.moments(pixels[..., 0])
    return moments["m10"] / moments["m00"] + 0.5, moments["m01"] / moments["m00"] + 0.5


@settings(max_examples=60)
@given(st.integers(1, 90), st.integers(1, 90), st.floats(0.001, 3))
def test_any_image_has_the_asked_size_at_any_scale(width, height, scale):
    pixels = Photo(np.full((height, width, 3), 77, np.uint8)).pixels(scale)
    assert pixels.shape == (max(1, round(height * scale)), max(1, round(width * scale)), 3)
    assert (pixels == 77).all()


@pytest.mark.parametrize("scale", [2, 1, 0.7, 0.5, 0.3, 0.125])
def test_a_region_keeps_its_place_at_every_scale(scale):
    region = Photo(with_dot(641, 479, 300, 200, 24)).region((220, 100, 160, 240), scale)
    assert dot_centre(region) == pytest.approx((80 * scale, 100 * scale), abs=0.1)


def test_a_region_past_the_edge_is_padded_with_the_edge():
    region = Photo(np.full((20, 20, 3), 90, np.uint8)).region((-10, -10, 50, 40))
    assert region.shape == (40, 50, 3)
    assert (region == 90).all()


def test_shrinking_averages_fine_detail_instead_of_aliasing():
    stripes = np.zeros((400, 400, 3), np.uint8)
    stripes[:, ::2] = 200
    assert np.ptp(Photo(stripes).pixels(0.13)) == 0


def test_a_large_jpeg_gives_full_detail_when_asked():
    stripes = np.zeros((1501, 2001, 3), np.uint8)
    stripes[:, ::2] = 200
    photo = decode(encode_jpeg(stripes))
    assert (photo.width, photo.height) == (2001, 1501)
    assert np.ptp(photo.pixels(0.25)) < 20
    assert np.abs(photo.pixels().astype(int) - stripes).max() < 20


def test_fifty_megapixels_keep_their_coordinates():
    photo = decode(encode_jpeg(with_dot(8160, 6120, 6000, 5000, 40), 50))
    assert (photo.width, photo.height, photo.detail) == (8160, 6120, 0.5)
    assert dot_centre(photo.region((5900, 4880, 200, 200))) == pytest.approx((100, 120), abs=0.5)
