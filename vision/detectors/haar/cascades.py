"""The first paper's three views (section IV): a frontal cascade, a profile one, and that in a mirror."""

import cmath
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

import cv2
import cv2.data
import numpy as np

from vision.detectors.haar.pyramid import Frame, Pyramid
from vision.faces import Box, Search, View
from vision.images import Pixels

WINDOW = 20  # pixels; both cascades were trained at this size
FRONTAL_STEP, PROFILE_STEP = 1.19, 1.255  # four and three window sizes to the octave
SMALLEST_FACE = 32  # pixels
SMALLEST_SHARE = 1 / 64  # of a large photo's longer side
NEAR_SHARE = 1 / 4.5  # of the shorter side: someone within about a metre and a half of a webcam
# The smallest profile that is searched for, as a multiple of the smallest frontal face. Small windows cost
# the most time, and a tiny profile could not be recognised.
SMALLEST_PROFILE = {Search.NEAR: 1.2, Search.GLANCE: 1.2, Search.ALL: 1.8}
NEAR_MARGIN = 8  # pixels of padding, for a face that fills the image or leaves it
FAR_MARGIN = 3
MAX_GAIN = 6  # of contrast
LOOK_SIZE, LOOK_SPAN = 80, 4.0  # the second look's patch, in pixels and in the frame's units
LOOK_WINDOWS, LOOK_STEP = (42, 64), 1.1


class Hit(NamedTuple):
    box: Box  # may reach past the image's edge
    view: View
    votes: int  # how many neighbouring windows agreed
    lean: float = 0  # degrees clockwise about the box's centre


class Layer(NamedTuple):
    """The image as it is scanned for one range of face sizes."""

    grey: Pixels
    scale: float
    margin: int
    largest: int  # the largest window to try, in pixels; 0 is no limit
    smallest_profile: int  # window


class Cascade:
    """A cascade keeps state while it runs, so each caller borrows a copy of its own."""

    def __init__(self, name: str) -> None:
        self._path = Path(cv2.data.haarcascades) / f"haarcascade_{name}.xml"
        self._idle: SimpleQueue[cv2.CascadeClassifier] = SimpleQueue()

    def windows(self, grey: Pixels, smallest: int, largest: int, step: float) -> list[list[int]]:
        try:
            classifier = self._idle.get_nowait()
        except Empty:
            classifier = cv2.CascadeClassifier(str(self._path))
        found = classifier.detectMultiScale(grey, step, 0, minSize=(smallest,) * 2, maxSize=(largest,) * 2)
        self._idle.put(classifier)
        return np.reshape(found, (-1, 4)).tolist()


FRONTAL = Cascade("frontalface_alt2")
PROFILE = Cascade("profileface")


def smallest_face(width: int, height: int, search: Search) -> float:
    """The side of the smallest window that is tried, in the photo's pixels."""
    near = 0 if search is Search.ALL else min(width, height) * NEAR_SHARE
    return max(SMALLEST_FACE, max(width, height) * SMALLEST_SHARE, near)


def scan(pyramid: Pyramid, search: Search, parallel: bool = True) -> list[Hit]:
    """Every view's hits, with nothing merged across views."""
    return _scan_views(_layers(pyramid, search), parallel)


def scan_leaning(pyramid: Pyramid, lean: float, parallel: bool = True) -> list[Hit]:
    """Near faces that lean too far for the cascades, found in a turned image."""
    [layer] = _layers(pyramid, Search.NEAR)
    height, width = layer.grey.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), lean, 1)
    turned = cv2.warpAffine(layer.grey, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
    middle = complex(pyramid.width, pyramid.height) / 2
    hits = []
    for (x, y, side, _), view, votes, _ in _scan_views([layer._replace(grey=np.asarray(turned))], parallel):
        half = complex(side, side) / 2
        corner = middle + (complex(x, y) + half - middle) * cmath.rect(1, math.radians(lean)) - half
        hits.append(Hit(Box(round(corner.real), round(corner.imag), side, side), view, votes, lean))
    return hits


def second_look(pyramid: Pyramid, frame: Frame, view: View) -> int:
    """How many windows a fine scan finds round one candidate, turned upright. A real face gets many."""
    patch = _with_contrast(pyramid.cut(frame, LOOK_SPAN, LOOK_SIZE, mirror=view is View.LEFT))
    return len((FRONTAL if view is View.FRONT else PROFILE).windows(patch, *LOOK_WINDOWS, LOOK_STEP))


def _scan_views(layers: list[Layer], parallel: bool) -> list[Hit]:
    # Threads of its own for each scan: a shared pool would queue other requests, and not survive a fork.
    with ThreadPoolExecutor(len(View) if parallel else 1) as threads:
        return [hit for hits in threads.map(lambda view: _scan_view(layers, view), View) for hit in hits]


def _layers(pyramid: Pyramid, search: Search) -> list[Layer]:
    """One layer for near faces, then one for each octave of smaller ones.

    OpenCV tries every second position while its window is under twice the trained size, and every position
    above that. With a layer for each octave, windows stay in the first range, which is a quarter of the work.
    """
    size = smallest_face(pyramid.width, pyramid.height, Search.NEAR)
    smallest = smallest_face(pyramid.width, pyramid.height, search)
    profile = smallest * SMALLEST_PROFILE[search]
    layers = [_layer(pyramid, size, NEAR_MARGIN, 0, profile)]
    while size > smallest * FRONTAL_STEP:
        above, size = size, max(size / 2, smallest)
        largest = round(WINDOW * above / size) - 1
        layers.append(_layer(pyramid, size, FAR_MARGIN, largest, profile))
    return layers


def _layer(pyramid: Pyramid, size: float, margin: int, largest: int, profile: float) -> Layer:
    grey = pyramid.resized(WINDOW / size)
    padded = cv2.copyMakeBorder(_with_contrast(grey), margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    return Layer(np.asarray(padded), WINDOW / size, margin, largest, round(WINDOW * profile / size))


def _with_contrast(grey: Pixels) -> Pixels:
    """OpenCV skips windows of low contrast, and with them a face in a dim room or before a bright window."""
    return np.asarray(cv2.createCLAHE(MAX_GAIN, (2, 2)).apply(grey))


def _scan_view(layers: list[Layer], view: View) -> list[Hit]:
    cascade, step = (FRONTAL, FRONTAL_STEP) if view is View.FRONT else (PROFILE, PROFILE_STEP)
    mirror = view is View.LEFT  # the profile cascade knows only noses that point to the image's left
    windows = []
    for layer in layers:
        smallest = WINDOW if view is View.FRONT else layer.smallest_profile
        if not layer.largest or smallest <= layer.largest:
            grey = np.ascontiguousarray(layer.grey[:, ::-1]) if mirror else layer.grey
            for x, y, side, _ in cascade.windows(grey, smallest, layer.largest, step):
                left = grey.shape[1] - x - side if mirror else x
                window = left - layer.margin, y - layer.margin, side, side
                windows.append([round(value / layer.scale) for value in window])
    return [Hit(box, view, votes) for box, votes in _group(windows)]


def _group(windows: list[list[int]]) -> list[tuple[Box, int]]:
    """The mean and count of each cluster. OpenCV drops clusters of one, so every window goes in twice."""
    boxes, counts = cv2.groupRectangles(sorted(windows) * 2, 1, 0.2)
    return [(Box(*map(int, box)), int(count) // 2) for box, count in zip(boxes, counts, strict=True)]
