"""The standard crop of the Haar methods: 100x100, grey and equalised (first paper, section II-B)."""

import cv2
import numpy as np

from vision.detectors.haar.pyramid import Pyramid
from vision.detectors.haar.shape import Shape
from vision.images import Photo, Pixels

CROP_SIZE = 100
CROP_SPAN = 2.5  # times the distance from the eyes to the mouth


def cut_face(photo: Photo, shape: Shape) -> Pixels:
    """Upright, with the eyes and mouth where every other face of that yaw has them."""
    pyramid = Pyramid(photo, CROP_SIZE / CROP_SPAN / abs(shape.frame.unit))
    return pyramid.cut(shape.frame, CROP_SPAN, CROP_SIZE)


def equalise(crop: Pixels) -> Pixels:
    return np.asarray(cv2.equalizeHist(crop))
