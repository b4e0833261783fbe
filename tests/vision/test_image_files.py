import io
import struct
import zlib
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from tests.faces import HOPPER, PHOTOS, needs_shared
from vision import confined
from vision.images import MAX_BYTES, decode
from vision.problems import Problem, UnusableImageError

pytestmark = pytest.mark.filterwarnings("ignore")  # Pillow's, about what these tests break

PORTRAIT = Image.open(HOPPER).resize((96, 112))
GREY = PORTRAIT.convert("L")
Turn = Image.Transpose
# What a camera stores, for each orientation that it then declares.
STORED = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


@pytest.fixture(autouse=True)
def unconfined(monkeypatch):
    """A process for each of these files would take minutes. `test_image_budgets` goes through real ones."""
    monkeypatch.setattr(confined, "call", lambda function, *arguments, memory: function(*arguments))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(
        file, kind, **({"quality": 95} if kind in ("JPEG", "MPO", "WEBP", "AVIF", "HEIF") else {}), **options
    )
    return file.getvalue()


def oriented(image, kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return saved(image.transpose(STORED[orientation]), kind, exif=exif)


def deep(dtype, white):
    return Image.fromarray((np.asarray(GREY) * (white / 255)).astype(dtype))


def animated(kind):
    return saved(PORTRAIT, kind, save_all=True, append_images=[PORTRAIT.rotate(180)])


def colour_16_bit(suffix):
    return cv2.imencode(suffix, np.asarray(PORTRAIT)[..., ::-1].astype(np.uint16) * 257)[1].tobytes()


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\1IDATx"


@cache
def colour_files():
    kinds = "JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF", "PPM"
    return (
        {kind: saved(PORTRAIT, kind) for kind in kinds}
        | {f"several pictures, {kind}": animated(kind) for kind in ("MPO", "GIF", "PNG", "WEBP", "TIFF")}
        | {f"alpha {kind}": saved(PORTRAIT.convert("RGBA"), kind) for kind in ("PNG", "TIFF", "BMP")}
        | {f"CMYK {kind}": saved(PORTRAIT.convert("CMYK"), kind) for kind in ("JPEG", "TIFF")}
        | {f"16-bit {suffix}": colour_16_bit(suffix) for suffix in (".png", ".tiff")}
        | {
            "progressive": saved(PORTRAIT, "JPEG", progressive=True),
            "motion photo": saved(PORTRAIT, "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 4,
            "broken EXIF": saved(PORTRAIT, "JPEG", exif=b"Exif\0\0MM\0*\xff\xff\xff\xff"),
            "palette": saved(PORTRAIT.quantize(), "PNG"),
            "compressed TIFF": saved(PORTRAIT, "TIFF", compression="tiff_lzw"),
            "Lab TIFF": saved(PORTRAIT.convert("LAB"), "TIFF"),
        }
    )


GREY_FILES = {
    "JPEG": saved(GREY, "JPEG"),
    "PGM": saved(GREY, "PPM"),
    "alpha": saved(GREY.convert("LA"), "PNG"),
    "16-bit PNG": saved(deep("<u2", 65535), "PNG"),
    "16-bit big-endian TIFF": saved(deep(">u2", 65535), "TIFF"),
    "12 of 16 bits": saved(deep("<u2", 4095), "PNG"),
    "floating-point TIFF": saved(deep("<f4", 1), "TIFF"),
}


def difference(data, expected):
    pixels, wanted = decode(data).pixels(), np.asarray(expected.convert("RGB"))[..., ::-1]
    assert (pixels.shape, pixels.dtype) == (wanted.shape, np.uint8)
    return np.abs(pixels.astype(int) - wanted).mean()


def problem_of(data):
    with pytest.raises(UnusableImageError) as caught:
        decode(data)
    return caught.value.problem


@pytest.mark.parametrize("name", colour_files())
def test_every_kind_of_colour_file_gives_the_picture(name):
    assert difference(colour_files()[name], PORTRAIT) < 5


@pytest.mark.parametrize("name", GREY_FILES)
def test_every_kind_of_grey_file_gives_the_picture(name):
    assert difference(GREY_FILES[name], GREY) < 2


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_every_orientation_comes_out_upright(kind, orientation):
    assert difference(oriented(PORTRAIT, kind, orientation), PORTRAIT) < 5


@pytest.mark.parametrize("mode", ["RGB", "CMYK"])
def test_a_large_photo_comes_out_upright(mode):
    large = PORTRAIT.resize((1500, 1750)).convert(mode)
    assert difference(oriented(large, "JPEG", 6), large) < 2


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L"])
def test_a_heic_of_odd_size_comes_out_upright(mode):
    odd = PORTRAIT.resize((97, 113)).convert(mode)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert difference(saved(odd.transpose(STORED[6]), "HEIF", exif=exif.tobytes(), chroma=444), odd) < 5


def test_what_is_transparent_is_not_seen():
    hidden = PORTRAIT.copy()
    hidden.putalpha(0)
    assert (decode(saved(hidden, "PNG")).pixels() == 255).all()


@pytest.mark.parametrize("kind", ["EPS", "PDF", "ICO", "PCX", "TGA", "JPEG2000"])
def test_other_formats_are_not_opened(kind):
    assert problem_of(saved(PORTRAIT, kind)) is Problem.NOT_AN_IMAGE


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "progressive"])
@pytest.mark.parametrize("share", [0.02, 0.6])
def test_a_file_that_is_cut_off_is_called_damaged(kind, share):
    data = colour_files()[kind]
    assert problem_of(data[: int(len(data) * share)]) is Problem.DAMAGED_IMAGE


@pytest.mark.parametrize("size", [(11_000, 11_000), (20_000, 20_000), (100_000, 10), (2**31 - 1, 2**31 - 1)])
def test_too_many_pixels_are_refused_on_the_header_alone(size):
    assert problem_of(png_header(*size)) is Problem.TOO_MANY_PIXELS


def test_empty_oversized_and_text_files_are_refused():
    assert problem_of(b"") is Problem.EMPTY_FILE
    assert problem_of(colour_files()["JPEG"] + bytes(MAX_BYTES)) is Problem.TOO_MANY_BYTES
    assert problem_of(b"name,reference\n") is Problem.NOT_AN_IMAGE


def test_a_jpeg_with_endless_scans_is_refused():
    data = colour_files()["progressive"]
    last_scan = data[data.rindex(b"\xff\xda") : -2]
    assert problem_of(data[:-2] + last_scan * 200 + data[-2:]) is Problem.DAMAGED_IMAGE


@pytest.mark.parametrize("junk", [bytes(1_000_000), b"\xff\xe1\0\x09Exif\0\0x" * 500], ids=["zeros", "EXIF"])
def test_a_header_full_of_junk_is_refused_without_being_searched(junk):
    data = colour_files()["JPEG"]
    assert problem_of(data[:20] + junk + data[20:]) is Problem.DAMAGED_IMAGE


def test_a_large_image_is_not_left_to_a_slow_reader():
    assert decode(b"P2 2 1 255 0 200").pixels().tolist() == [[[0] * 3, [200] * 3]]
    assert problem_of(b"P2 2000 2000 255" + b" 0" * 4_000_000) is Problem.NOT_AN_IMAGE


@needs_shared
@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("empty.jpg", Problem.EMPTY_FILE),
        ("text.jpg", Problem.NOT_AN_IMAGE),
        ("cut-off.jpg", Problem.DAMAGED_IMAGE),
        ("400-megapixels.png", Problem.TOO_MANY_PIXELS),
    ],
)
def test_the_shared_refused_files_name_their_cause(name, problem):
    assert problem_of((PHOTOS / "refused" / name).read_bytes()) is problem


@cache
def files_to_mangle():
    heic = [path.read_bytes() for path in PHOTOS.glob("same/*.heic")]
    return [*colour_files().values(), *GREY_FILES.values(), *heic]


@settings(max_examples=600)
@given(
    st.integers(0, 1000),
    st.lists(st.tuples(st.integers(0, 300) | st.integers(-3000, 3000), st.binary(min_size=1, max_size=4))),
    st.none() | st.integers(0, 3000),
)
def test_mangled_bytes_give_a_usable_picture_or_a_named_problem(choice, edits, length):
    data = bytearray(files_to_mangle()[choice % len(files_to_mangle())])
    for place, replacement in edits:
        start = place % len(data)
        data[start : start + len(replacement)] = replacement
    try:
        photo = decode(bytes(data[:length]))
    except UnusableImageError:
        return
    assert photo.region((0, 0, 8, 8)).shape == (8, 8, 3)
    assert photo.pixels(photo.detail).shape[1] == max(1, round(photo.width * photo.detail))
