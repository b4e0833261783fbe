"""Class photos, pans across them and filmed head turns, put together from portraits."""

import io
import math
from functools import cache

import av
import numpy as np

from tests.faces import head_pose
from tests.vision.samples import method, photo
from vision.faces import POSES, Box
from vision.images import encode_jpeg

HEAD_SPAN = 1.7  # times the face


@cache
def _head(path):
    return method().detector.detect(photo(path))[0].box.grown(HEAD_SPAN)


def class_photo(portraits, face=64, size=(1280, 720), across=8):
    """Pixels with these people in rows, their faces `face` pixels high, and the box of each one's head."""
    (width, height), side = size, round(face * HEAD_SPAN)
    pixels, boxes = np.full((height, width, 3), 150, np.uint8), []
    across = min(across, len(portraits))
    rows = math.ceil(len(portraits) / across)
    for index, path in enumerate(portraits):
        row, column = divmod(index, across)
        x, y = int((column + 0.5) * width / across - side / 2), int((row + 0.5) * height / rows - side / 2)
        head = photo(path).region(_head(path), side / _head(path).size)
        pixels[y : y + len(head), x : x + head.shape[1]] = head
        boxes.append(Box(x, y, side, side))
    return pixels, boxes


def class_jpeg(*arguments, **options):
    return encode_jpeg(class_photo(*arguments, **options)[0], 88)


def mp4(frames, rate=5):
    with av.open(file := io.BytesIO(), "w", format="mp4") as container:
        stream = container.add_stream("mpeg4", rate, options={"qmax": "3"})
        stream.height, stream.width = frames[0].shape[:2]
        for pixels in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "bgr24")))
        container.mux(stream.encode())
    return file.getvalue()


def pan(pixels, width, seconds, rate=5):
    """A video that moves from the picture's left edge to its right."""
    lefts = np.linspace(0, pixels.shape[1] - width, seconds * rate).astype(int)
    return mp4([pixels[:, left : left + width] for left in lefts], rate)


@cache
def head_turn(person):
    return mp4([photo(head_pose(person, 1, pose)).pixels() for pose in POSES])
