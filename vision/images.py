"""The one decoder: any photo that people really have, upright, as 8-bit BGR."""

import io

import cv2
import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.problems import Problem, UnusableImageError

Pixels = NDArray[np.uint8]

MAX_BYTES = 64 * 1024 * 1024
MAX_PIXELS = 120_000_000

pi_heif.register_heif_opener()


class Photo:
    """An upright image. Boxes and landmarks are always in its full-size coordinates."""

    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        self.height, self.width = pixels.shape[:2]

    def pixels(self, scale: float = 1.0) -> Pixels:
        """The image as BGR, at `scale` times its size."""
        if scale == 1:
            return self._pixels
        size = max(1, round(self.width * scale)), max(1, round(self.height * scale))
        return np.asarray(cv2.resize(self._pixels, size, interpolation=cv2.INTER_AREA))


def decode(data: bytes) -> Photo:
    """Read a file's bytes, or raise `UnusableImageError` with the cause."""
    if not data:
        raise UnusableImageError(Problem.EMPTY_FILE)
    if len(data) > MAX_BYTES:
        raise UnusableImageError(Problem.TOO_MANY_BYTES)
    try:
        image = Image.open(io.BytesIO(data))
        if image.width * image.height > MAX_PIXELS:
            raise UnusableImageError(Problem.TOO_MANY_PIXELS)
        upright = ImageOps.exif_transpose(image).convert("RGB")
    except Image.DecompressionBombError as error:
        raise UnusableImageError(Problem.TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        raise UnusableImageError(Problem.NOT_AN_IMAGE) from error
    except OSError as error:
        raise UnusableImageError(Problem.DAMAGED_IMAGE) from error
    return Photo(np.ascontiguousarray(np.asarray(upright)[..., ::-1]))


def encode_jpeg(pixels: Pixels, quality: int = 95) -> bytes:
    """JPEG bytes with no metadata."""
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
