"""OpenCV's frontal and profile cascades as three views."""

from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

import cv2
import cv2.data
import numpy as np

from vision.faces import Box, View
from vision.images import Pixels


class Hit(NamedTuple):
    box: Box
    view: View
    votes: int  # how many neighbouring windows agreed


class Cascade:
    """A cascade keeps state while it runs, so each caller borrows a copy of its own."""

    def __init__(self, name: str) -> None:
        self._path = Path(cv2.data.haarcascades) / f"haarcascade_{name}.xml"
        self._idle: SimpleQueue[cv2.CascadeClassifier] = SimpleQueue()

    def scan(self, grey: Pixels, step: float, smallest: int) -> list[tuple[Box, int]]:
        try:
            classifier = self._idle.get_nowait()
        except Empty:
            classifier = cv2.CascadeClassifier(str(self._path))
        boxes, votes = classifier.detectMultiScale2(grey, step, 3, minSize=(smallest, smallest))
        self._idle.put(classifier)
        return sorted((Box(*map(int, box)), int(count)) for box, count in zip(boxes, votes, strict=True))


FRONTAL = Cascade("frontalface_alt2")
PROFILE = Cascade("profileface")


def scan_view(grey: Pixels, view: View, smallest: int) -> list[Hit]:
    """The profile cascade knows only noses that point left, so the other side is found in a mirror."""
    if view is not View.LEFT:
        cascade = FRONTAL if view is View.FRONT else PROFILE
        return [Hit(box, view, votes) for box, votes in cascade.scan(grey, 1.1, smallest)]
    found = PROFILE.scan(np.ascontiguousarray(grey[:, ::-1]), 1.1, smallest)
    return [Hit(box._replace(x=grey.shape[1] - box.x - box.width), view, votes) for box, votes in found]
