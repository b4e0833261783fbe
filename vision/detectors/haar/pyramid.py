"""A grey image at ever smaller sizes, so that any patch of it can be cut without aliasing."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from vision.images import Photo, Pixels


class Frame(NamedTuple):
    """A similarity transform on points written as x + yj: `centre + unit * point`."""

    centre: complex
    unit: complex


class Pyramid:
    """For one thread at a time: the smaller levels are made when first needed."""

    def __init__(self, photo: Photo, scale: float) -> None:
        """`scale` is the finest detail wanted. It is rounded up to a power of two, which resizes fastest."""
        self.scale = 2.0 ** min(0, math.ceil(math.log2(scale)))
        self.width, self.height = photo.width, photo.height
        self._levels: list[Pixels] = [np.asarray(cv2.cvtColor(photo.pixels(self.scale), cv2.COLOR_BGR2GRAY))]

    def resized(self, scale: float) -> Pixels:
        """The whole image at `scale` times the photo's size."""
        size = max(1, round(self.width * scale)), max(1, round(self.height * scale))
        return np.asarray(cv2.resize(self._level(scale), size, interpolation=cv2.INTER_LINEAR))

    def cut(self, frame: Frame, span: float, size: int, mirror: bool = False) -> Pixels:
        """A square of `span` units round the frame's centre. The image's edge is repeated where it ends."""
        twice = 2 * size  # cut large and halve, which smooths what the interpolation skips
        down = frame.unit * span / twice * 1j
        across = down * (1j if mirror else -1j)
        corner = frame.centre - (across + down) * (twice - 1) / 2
        level = self._level(0.7 / abs(down))
        x_scale, y_scale = level.shape[1] / self.width, level.shape[0] / self.height
        matrix = np.array(
            [
                [across.real * x_scale, down.real * x_scale, corner.real * x_scale - 0.5],
                [across.imag * y_scale, down.imag * y_scale, corner.imag * y_scale - 0.5],
            ]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(level, matrix, (twice, twice), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(patch, (size, size), interpolation=cv2.INTER_AREA))

    def _level(self, scale: float) -> Pixels:
        """The smallest level that is at least this fine."""
        wanted = max(0, math.floor(math.log2(self.scale / scale)))
        while len(self._levels) <= wanted and min(self._levels[-1].shape) > 1:
            height, width = self._levels[-1].shape
            half = cv2.resize(self._levels[-1], (width // 2, height // 2), interpolation=cv2.INTER_LINEAR)
            self._levels.append(np.asarray(half))
        return self._levels[min(wanted, len(self._levels) - 1)]
