"""Pictures for a review: whole frames, so that a phone shows, with every other face blurred."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision.faces import Box
from vision.images import Photo, decode, encode_jpeg

LONGER_SIDE = 320
QUALITY = 80
BLURRED_SIDE = 4  # pixels that are left of another face


def picture_of(photo: Photo, others: Iterable[Box]) -> bytes:
    pixels = photo.within(LONGER_SIDE).copy()
    scale = pixels.shape[1] / photo.width
    for box in others:
        x, y, width, height = (value * scale for value in box)
        rows, columns = (
            slice(max(int(at - size / 5), 0), int(at + size * 1.2) + 1)
            for at, size in ((y, height), (x, width))
        )
        face = pixels[rows, columns]
        face[:] = cv2.resize(
            cv2.resize(face, (BLURRED_SIDE,) * 2, interpolation=cv2.INTER_AREA), face.shape[1::-1]
        )
    return encode_jpeg(pixels, QUALITY)


def strip_of(pictures: Sequence[bytes]) -> bytes:
    """Side by side, each at the size of the first."""
    frames = [decode(picture).pixels() for picture in pictures]
    return encode_jpeg(np.hstack([cv2.resize(frame, frames[0].shape[1::-1]) for frame in frames]), QUALITY)
