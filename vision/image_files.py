"""The one decoder: any photo that people really have, upright, as 8-bit BGR, within limits."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    ExifTags,
    GifImagePlugin,
    Image,
    JpegImagePlugin,
    PngImagePlugin,
    PpmImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)
from PIL.ImageFile import ImageFile as PillowFile

from vision.problems import Problem, UnusableImageError

Pixels = NDArray[np.uint8]

MAX_BYTES = 64 * 1024 * 1024
MAX_PIXELS = 120_000_000
MAX_SIDE = 32_000  # OpenCV cannot warp a longer image
MAX_SCANS = 100  # cameras write about ten, and each is a pass over the whole image
MAX_EXIF_BLOCKS = 100  # Pillow joins them in quadratic time
MAX_EXIF_BYTES = 2**20  # more is ignored: Pillow makes an object of each number in it
MAX_READS = 300_000  # a real file takes a few thousand at most

MEMORY = 400 * 10**6  # for one image
FIXED_MEMORY = 10 * 10**6  # a decoder's tables and row buffers, and the band of rows being converted
SMALL_MEMORY = 64 * 10**6  # images that need more are decoded one at a time
FILE_COPIES = 3  # the request's, ours and the decoder's
# Bytes for each pixel that a decoder holds, beside our copy. The other formats take Pillow's 4.
DECODER_BYTES = {"WEBP": 14, "AVIF": 10, "TIFF": 6, "HEIF": 5}

LARGE_PIXELS = 2_500_000  # above this, a JPEG is first read at half size, which is enough to find its faces
KEPT_PIXELS = 32_000_000  # above this, no more than half size is ever held
BAND_PIXELS = 2**18

# Nothing else is opened: some of Pillow's other readers start programs. PPM covers the ORL set.
FORMATS = (
    JpegImagePlugin.JpegImageFile.format,
    PngImagePlugin.PngImageFile.format,
    WebPImagePlugin.WebPImageFile.format,
    AvifImagePlugin.AvifImageFile.format,
    pillow_heif.HeifImageFile.format,
    TiffImagePlugin.TiffImageFile.format,
    BmpImagePlugin.BmpImageFile.format,
    GifImagePlugin.GifImageFile.format,
    PpmImagePlugin.PpmImageFile.format,
)
SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|....ftyp(hei|avi|mif1)", re.DOTALL
)
# HEIC, AVIF and TIFF. Their tiles, frames and tables can be far larger than their headers say.
CONFINED = re.compile(rb"....ftyp|II|MM", re.DOTALL)
SCAN_HEADER = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e][\x01-\x04]")
JPEG_FLAGS = (cv2.IMREAD_COLOR, cv2.IMREAD_REDUCED_COLOR_2, cv2.IMREAD_REDUCED_COLOR_4)
# By EXIF orientation: whether to transpose, and then how to flip, in OpenCV's codes.
UPRIGHT = {
    2: (False, 1),
    3: (False, -1),
    4: (False, 0),
    5: (True, None),
    6: (True, 1),
    7: (True, -1),
    8: (True, 0),
}

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow warns of odd metadata, which is ignored here, and of sizes that have their own limit here.
warnings.filterwarnings("ignore", module=r"PIL\.")
large_decode = threading.Lock()  # so that a burst of uploads cannot exhaust memory


class ImageFile:
    """A file whose header is within the limits. Level n is its image 2**n times smaller."""

    def __init__(self, data: bytes, transparent: bool = False) -> None:
        if not data:
            raise UnusableImageError(Problem.EMPTY_FILE)
        if data.count(b"Exif\0\0") > MAX_EXIF_BLOCKS:
            raise UnusableImageError(Problem.DAMAGED_IMAGE)
        self._data, self._transparent = data, transparent
        with self._opened() as image:
            width, height = self._stored_size = image.size
            if not 0 < width * height <= MAX_PIXELS or max(width, height) > MAX_SIDE:
                raise UnusableImageError(Problem.TOO_MANY_PIXELS)
            in_python = any(tile.codec_name in Image.DECODERS for tile in image.tile)  # old BMP and PPM kinds
            if in_python and max(width * height, len(data)) > LARGE_PIXELS:
                raise UnusableImageError(Problem.NOT_AN_IMAGE)
            self._plain_jpeg = isinstance(image, JpegImagePlugin.JpegImageFile) and image.mode != "CMYK"
            self._orientation = _orientation(image) if self._plain_jpeg else 1
            self.finest_level = int(width * height > KEPT_PIXELS)
            self.first_level = self.finest_level + int(self._plain_jpeg and width * height > LARGE_PIXELS)
            kept = 4 / 4**self.finest_level  # bytes for each pixel, with the smaller levels
            passing: float = 0 if self._plain_jpeg else DECODER_BYTES.get(image.format or "", 4)
            if isinstance(image, JpegImagePlugin.JpegImageFile):
                passing += _coefficient_bytes(image, data)
            # Turning it upright takes a second copy, once the decoder has finished.
            self._memory = width * height * (kept + max(passing, kept)) + FILE_COPIES * len(data)
        if self._memory + FIXED_MEMORY > MEMORY:
            raise UnusableImageError(Problem.TOO_MANY_PIXELS)

    @property
    def size(self) -> tuple[int, int]:
        """The upright width and height. Ask after `read`: a PNG may give its orientation last."""
        return self._stored_size[::-1] if self._orientation >= 5 else self._stored_size

    def read(self, level: int) -> Pixels:
        """The upright image."""
        with large_decode if self._memory > SMALL_MEMORY else nullcontext():
            pixels = self._read_jpeg(level) if self._plain_jpeg else self._read_other(level)
            transpose, flip = UPRIGHT.get(self._orientation, (False, None))
            if transpose:
                pixels = np.asarray(cv2.transpose(pixels))
            if flip is not None:
                pixels = np.asarray(cv2.flip(pixels, flip))
        return pixels

    def _read_jpeg(self, level: int) -> Pixels:
        """OpenCV decodes straight into an array, which saves two copies of every camera frame."""
        flags = JPEG_FLAGS[level] | cv2.IMREAD_IGNORE_ORIENTATION
        pixels = cv2.imdecode(np.frombuffer(self._data, np.uint8), flags)
        if pixels is None:
            raise UnusableImageError(Problem.DAMAGED_IMAGE)
        return np.asarray(pixels)

    def _read_other(self, level: int) -> Pixels:
        with self._opened() as image:
            if isinstance(image, pillow_heif.HeifImageFile):  # Pillow's copy would double the memory
                heif = pillow_heif.open_heif(io.BytesIO(self._data))
                rows = np.asarray(heif)
                self._stored_size = heif.size
                return self._to_bgr(
                    lambda top, end: Image.frombytes(
                        heif.mode, (heif.size[0], end - top), rows[top:end].tobytes()
                    ),
                    level,
                )
            image.load()
            self._stored_size, self._orientation = image.size, _orientation(image)
            return self._to_bgr(lambda top, end: image.crop((0, top, image.width, end)), level)

    def _to_bgr(self, band: Callable[[int, int], Image.Image], level: int) -> Pixels:
        """Converts in bands of rows, so that a large image is never held twice."""
        (width, height), reduction, sample = self._stored_size, 2**level, band(0, 1)
        rows = BAND_PIXELS // width // 2 * 2
        spans = [(top, min(top + rows, height)) for top in range(0, height, rows)]
        white = max(_white_level(band(*span)) for span in spans) if sample.mode[0] in "IF" else None
        alpha = self._transparent and sample.has_transparency_data
        pixels = np.empty((-(-height // reduction), -(-width // reduction), 3 + alpha), np.uint8)
        order = cv2.COLOR_RGBA2BGRA if alpha else cv2.COLOR_RGB2BGR
        for top, end in spans:
            rgb = np.asarray(_to_rgb(band(top, end), white, alpha).reduce(reduction))
            cv2.cvtColor(rgb, order, dst=pixels[top // reduction :][: len(rgb)])
        return pixels

    @contextmanager
    def _opened(self) -> Iterator[PillowFile]:
        try:
            with Image.open(_RationedFile(self._data), formats=FORMATS) as image:
                yield image
        except UnusableImageError:
            raise
        except Image.DecompressionBombError as error:
            raise UnusableImageError(Problem.TOO_MANY_PIXELS) from error
        except Exception as error:  # on mangled bytes the readers raise nearly every kind
            known = SIGNATURE.match(self._data)
            raise UnusableImageError(Problem.DAMAGED_IMAGE if known else Problem.NOT_AN_IMAGE) from error


class _RationedFile(io.BytesIO):
    """Pillow skips junk byte by byte, in Python, which would take half a minute on a large file of it."""

    reads = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self.reads += 1
        if self.reads > MAX_READS:
            raise UnusableImageError(Problem.DAMAGED_IMAGE)
        return super().read(size)


def _coefficient_bytes(image: JpegImagePlugin.JpegImageFile, data: bytes) -> float:
    """The decoder's extra bytes per pixel. A JPEG with several scans needs two bytes for every sample."""
    assert image.fp
    start, count = image.fp.tell(), image.layers  # Pillow stops behind the first scan's header
    all_channels = data[start - 8 - 2 * count : start].startswith(
        bytes([0xFF, 0xDA, 0, 6 + 2 * count, count])
    )
    if all_channels and "progressive" not in image.info:
        return 0
    if len(list(islice(SCAN_HEADER.finditer(data), MAX_SCANS + 1))) > MAX_SCANS:
        raise UnusableImageError(Problem.DAMAGED_IMAGE)
    samples = [across * down for _id, across, down, _table in image.layer]
    return 2 * sum(samples) / max(samples)


def _orientation(image: Image.Image) -> int:
    if any(len(image.info.get(key) or "") > MAX_EXIF_BYTES for key in ("exif", "Raw profile type exif")):
        return 1
    with suppress(Exception):  # broken metadata does not spoil a good picture
        if (orientation := image.getexif().get(ExifTags.Base.Orientation)) in UPRIGHT:
            return int(orientation)
    return 1


def _white_level(image: Image.Image) -> int:
    """What white is in a grey image of more than 8 bits: files do not say how many of them they use."""
    brightest = np.nan_to_num(np.asarray(image)).max()
    return next((white for white in (1, 2**8 - 1, 2**12 - 1, 2**16 - 1) if brightest <= white), 2**31 - 1)


def _to_rgb(image: Image.Image, white: int | None, alpha: bool) -> Image.Image:
    if white:
        grey = np.nan_to_num(np.asarray(image, np.float32)).clip(0, white) * (255 / white)
        image = Image.fromarray(grey.round().astype(np.uint8))
    if alpha:
        return image.convert("RGBA").convert("RGBa")
    if image.has_transparency_data:  # as a viewer shows it: what is invisible must not be recognised
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
