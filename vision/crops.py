"""The JPEGs that a site stores. None of them carries metadata."""

from dataclasses import replace

import numpy as np

from vision.faces import Box, Face
from vision.images import Photo, Pixels, encode_jpeg, turn

UPLOAD_SIDE = 1600
CROP_SIDE = 320
CROP_SPAN = 1.9  # times the face's longer side: room for either detector to find it again
THUMBNAIL_SIDE = 112
THUMBNAIL_SPAN = 1.3


def storable(photo: Photo) -> bytes:
    """An upload, scaled down, to keep until its crop is cut."""
    return encode_jpeg(photo.within(UPLOAD_SIDE))


def cut_crop(photo: Photo, face: Face) -> bytes:
    """The face, upright in the middle of a square with margin, from which any method can be trained."""
    return encode_jpeg(turn(_square(photo, face.box, CROP_SPAN, CROP_SIDE), face.turns))


def thumbnail(photo: Photo, box: Box, turns: int = 0) -> bytes:
    return encode_jpeg(turn(_square(photo, box, THUMBNAIL_SPAN, THUMBNAIL_SIDE), turns), quality=85)


def cut_out(photo: Photo, face: Face) -> tuple[Photo, Face]:
    """The face with its margin, cut from a frame, and the same face in the coordinates of that cut."""
    square, pixels = face.box.grown(CROP_SPAN), _square(photo, face.box, CROP_SPAN, CROP_SIDE)
    scale = len(pixels) / square.size
    box = face.box._replace(x=face.box.x - square.x, y=face.box.y - square.y)
    landmarks = None if face.landmarks is None else ((face.landmarks - square[:2]) * scale).astype(np.float32)
    return Photo(pixels), replace(face, box=Box(*(round(n * scale) for n in box)), landmarks=landmarks)


def _square(photo: Photo, box: Box, span: float, max_side: int) -> Pixels:
    """A square round the box, never enlarged, and padded where the image ends."""
    square = box.grown(span)
    return photo.region(square, min(max_side / square.size, 1))
