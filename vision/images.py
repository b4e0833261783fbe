"""A photo at any size and in any part, and the one way to get one from a file."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from vision import confined, image_files
from vision.image_files import MAX_BYTES, MAX_PIXELS, ImageFile, Pixels
from vision.problems import Problem, UnusableImageError

__all__ = ["MAX_BYTES", "MAX_PIXELS", "Photo", "Pixels", "decode", "encode_jpeg", "similarity", "turn"]

cv2.setNumThreads(1)  # simultaneous requests fill the cores; a pool for each only adds waiting


class Photo:
    """An 8-bit BGR image, turned as its tag says. Boxes and landmarks are in its full-size coordinates.

    It keeps the image at each halving that was asked for; level n is 2**n times smaller than full size.
    Treat the arrays that it returns as read-only.
    """

    def __init__(self, pixels: Pixels) -> None:
        self.height, self.width = pixels.shape[:2]
        self._levels = {0: pixels}
        self._finest = 0
        self._read: Callable[[int], Pixels] | None = None

    @classmethod
    def of_file(cls, file: ImageFile) -> "Photo":
        """Reads the file at reduced size where that is cheaper, and again if finer detail is asked for."""
        photo = cls(file.read(file.first_level))
        photo._levels = {file.first_level: photo._levels[0]}
        photo.width, photo.height = file.size
        photo._finest = file.finest_level
        photo._read = file.read if file.finest_level < file.first_level else None
        return photo

    @property
    def detail(self) -> float:
        """The largest scale that holds real detail: 1, or 0.5 for a huge photo that is kept at half size."""
        return 0.5**self._finest

    def pixels(self, scale: float = 1.0) -> Pixels:
        """The whole image at `scale` times its size."""
        source, _ = self._source(scale)
        size = _scaled(self.width, self.height, scale)
        return source if source.shape[1::-1] == size else np.asarray(cv2.resize(source, size))

    def within(self, side: int) -> Pixels:
        """The whole image, scaled down if its longer side exceeds this."""
        return self.pixels(min(side / max(self.width, self.height), 1))

    def region(self, box: tuple[int, int, int, int], scale: float = 1.0) -> Pixels:
        """The part at x, y, width and height, at `scale` times its size."""
        x, y, width, height = box
        matrix = np.array([[scale, 0, -x * scale], [0, scale, -y * scale]])
        return self.warp(matrix, _scaled(width, height, scale))

    def warp(
        self, matrix: NDArray[np.floating], size: tuple[int, int], border: int = cv2.BORDER_REPLICATE
    ) -> Pixels:
        """The image moved by a 2 x 3 matrix into a frame of this width and height, padded by `border`."""
        (a, b, x), (c, d, y) = matrix.tolist()
        source, step = self._source(math.sqrt(abs(a * d - b * c)))
        a, b, c, d = a * step, b * step, c * step, d * step
        # Our coordinates count from a pixel's corner, and OpenCV's from its centre.
        centred = np.array([[a, b, x + (a + b - 1) / 2], [c, d, y + (c + d - 1) / 2]])
        return np.asarray(cv2.warpAffine(source, centred, size, borderMode=border))

    def _source(self, scale: float) -> tuple[Pixels, int]:
        """The smallest level with enough detail for this scale, and how many times smaller it is."""
        level = max(self._finest, math.floor(0.05 - math.log2(scale)))
        return self._level(level), 2**level

    def _level(self, level: int) -> Pixels:
        if level not in self._levels:
            if self._read and level == self._finest:
                self._levels[level] = self._read(level)
            else:
                self._levels[level] = _halved(self._level(level - 1))
        return self._levels[level]


def _scaled(width: int, height: int, scale: float) -> tuple[int, int]:
    return max(1, round(width * scale)), max(1, round(height * scale))


def _halved(pixels: Pixels) -> Pixels:
    """An odd row or column is dropped: exactly two to one is several times faster than any other ratio."""
    height, width = (max(1, side // 2) for side in pixels.shape[:2])
    even = pixels[: 2 * height, : 2 * width]
    return np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))


def turn(pixels: Pixels, turns: int) -> Pixels:
    """Turned anticlockwise by this many quarters, from 0 to 3."""
    codes = cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE
    return np.asarray(cv2.rotate(pixels, codes[turns - 1])) if turns else pixels


def similarity(factor: complex, shift: complex) -> NDArray[np.floating]:
    """The matrix for `Photo.warp` that takes each point x + yj to `factor * point + shift`."""
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])


def decode(data: bytes, *, transparent: bool = False) -> Photo:
    """Read a file's bytes, or raise `UnusableImageError` with the cause.

    With `transparent`, a file that has alpha keeps it as a fourth channel, premultiplied.
    """
    if len(data) > MAX_BYTES:
        raise UnusableImageError(Problem.TOO_MANY_BYTES)
    if not image_files.CONFINED.match(data):
        return _decode(data, transparent)
    try:
        with image_files.large_decode:
            return confined.call(_decode, data, transparent, memory=image_files.MEMORY - 2 * len(data))
    except confined.StoppedError as error:
        raise UnusableImageError(Problem.TOO_MANY_PIXELS) from error


def _decode(data: bytes, transparent: bool) -> Photo:
    return Photo.of_file(ImageFile(data, transparent))


def encode_jpeg(pixels: Pixels, quality: int = 95) -> bytes:
    """JPEG bytes with no metadata."""
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
