"""Small files that stand for huge images, and the largest that phones make."""

import io
import struct
import subprocess
import sys

import pytest
from PIL import ExifTags, Image

from tests.running import ROOT
from tests.vision.test_image_files import PORTRAIT, difference, png_header, problem_of, saved
from vision.problems import Problem

MEASURE = """
import resource, sys
from vision.images import decode

def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])

before = peak()
photo = decode(sys.stdin.buffer.read())
photo.pixels(photo.detail)
print(photo.width, max(peak() - before, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) * 1024)
"""


def jpeg_claiming(width, height, mode="RGB", **options):
    data = saved(PORTRAIT.convert(mode), "JPEG", **options)
    return data.replace(struct.pack(">BHH", 8, 112, 96), struct.pack(">BHH", 8, height, width), 1)


def webp_claiming(width, height):
    data = saved(Image.new("RGB", (8, 8)), "WEBP", lossless=True)
    return data[:21] + struct.pack("<I", width - 1 | (height - 1) << 14) + data[25:]


def tiff_claiming(side):
    data = saved(Image.new("F", (77, 77)), "TIFF", compression="tiff_adobe_deflate")
    return data.replace(struct.pack("<IH", 1, 77), struct.pack("<IH", 1, side))


def one_channel_at_a_time(jpeg):
    start = jpeg.index(b"\xff\xda")
    return jpeg[:start] + b"\xff\xda\0\x08\1\1\0\0\x3f\0" + jpeg[start + 14 :]


BOMBS = {
    "WebP": webp_claiming(5000, 5000),
    "PNG": png_header(10_000, 10_000),
    "float TIFF": tiff_claiming(10_000),
    "progressive JPEG": jpeg_claiming(9000, 8000, progressive=True, subsampling=0),
    "JPEG in three scans": one_channel_at_a_time(jpeg_claiming(9000, 8000, subsampling=0)),
    "CMYK JPEG": jpeg_claiming(10_000, 10_000, "CMYK"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_what_would_not_fit_is_refused_on_its_header(name):
    assert problem_of(BOMBS[name]) is Problem.TOO_MANY_PIXELS


@pytest.mark.parametrize("kind", ["HEIF", "AVIF", "TIFF"])
def test_a_confined_reader_gives_the_picture(kind):
    assert difference(saved(PORTRAIT, kind), PORTRAIT) < 5


@pytest.mark.long
def test_an_avif_that_is_larger_than_its_header_says_is_stopped():
    data = saved(Image.new("RGB", (12_000, 10_000)), "AVIF", speed=10, subsampling="4:4:4")
    lying = data.replace(struct.pack(">II", 12_000, 10_000), struct.pack(">II", 64, 64), 1)
    assert problem_of(lying) is Problem.TOO_MANY_PIXELS


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(
    ("kind", "size", "options"),
    [
        ("HEIF", (8064, 6048), {"tile_size": 512, "enc_params": {"preset": "ultrafast"}}),
        ("JPEG", (12_000, 9000), {}),
        ("JPEG", (8800, 6250), {"progressive": True, "subsampling": 0}),
        ("PNG", (10_000, 7700), {"compress_level": 1}),
        ("WEBP", (5400, 4000), {"method": 0}),
    ],
)
def test_the_largest_photos_are_read_within_400_mb(kind, size, options):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", size, "tan").save(file := io.BytesIO(), kind, exif=exif.tobytes(), **options)
    output = subprocess.check_output([sys.executable, "-c", MEASURE], input=file.getvalue(), cwd=ROOT)
    width, memory = map(int, output.split())
    assert width == size[1]
    assert memory < 400 * 10**6
