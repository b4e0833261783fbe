import io

import numpy as np
from PIL import Image

from tests.faces import HOPPER
from tests.vision.samples import photo
from vision.crops import UPLOAD_SIDE, cut_crop, storable, thumbnail
from vision.faces import Box, Face, View
from vision.images import Photo, decode


def test_an_upload_is_stored_smaller_and_without_metadata():
    exif = Image.Exif()
    exif[0x010E] = "taken at home"
    Image.open(HOPPER).resize((2048, 2400)).save(file := io.BytesIO(), "JPEG", exif=exif)
    stored = storable(decode(file.getvalue()))
    assert b"taken at home" in file.getvalue()
    assert b"taken at home" not in stored
    assert decode(stored).height == UPLOAD_SIDE


def test_a_small_upload_is_not_enlarged():
    assert decode(storable(photo(HOPPER))).width == photo(HOPPER).width


def test_a_face_in_the_corner_is_in_the_middle_of_its_crop():
    pixels = np.zeros((300, 400, 3), np.uint8)
    pixels[20:60, 20:60] = 255
    box = Box(0, 0, 80, 80)
    for data in (cut_crop(Photo(pixels), Face(box, 0, View.FRONT, 1)), thumbnail(Photo(pixels), box)):
        crop = decode(data)
        assert crop.width == crop.height
        assert np.allclose(np.argwhere(crop.pixels()[..., 0] > 128).mean(axis=0), crop.width / 2, atol=1.5)
