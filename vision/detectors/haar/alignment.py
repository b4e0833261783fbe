"""The standard frame of the Haar methods."""

import cv2
import numpy as np

from vision.images import Pixels

CROP_SIZE = 100


def equalise(crop: Pixels) -> Pixels:
    return np.asarray(cv2.equalizeHist(crop))
