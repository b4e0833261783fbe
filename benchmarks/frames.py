"""Camera frames made of public-domain pictures that test dependencies ship. Nothing is fitted on them."""

from functools import cache

import cv2
import numpy as np

from tests.faces import COLLINS, HOPPER, packaged
from vision.images import Photo, Pixels, decode, encode_jpeg

VGA, FULL_HD, TWELVE_MEGAPIXELS = (640, 480), (1920, 1080), (4000, 3000)
SCENES = [
    packaged("scikit-image", f"skimage/data/{name}") for name in ("coffee.png", "rocket.jpg", "brick.png")
]
HEADS = [(COLLINS, (135, 10, 180, 220)), (HOPPER, (100, 30, 330, 400))]  # a face is half the height of each
JPEG_QUALITY = 85


@cache
def frames(size: tuple[int, int], faces: int, count: int = 6) -> list[bytes]:
    """JPEG files with this many faces, up to ten. A face on its own is 30 to 45% of the frame's height."""
    random = np.random.default_rng(faces)
    return [encode_jpeg(_frame(size, faces, index, random), JPEG_QUALITY) for index in range(count)]


def _frame(size: tuple[int, int], faces: int, index: int, random: np.random.Generator) -> Pixels:
    frame = cv2.resize(decode(SCENES[index % len(SCENES)].read_bytes()).pixels(), size)
    columns, rows = (1, 1) if faces == 1 else (5, 2)
    cell_width, cell_height = size[0] // columns, size[1] // rows
    for place in range(faces):
        path, box = HEADS[(index + place) % len(HEADS)]
        head = Photo(decode(path.read_bytes()).region(box))
        fitting = min(cell_width / head.width, cell_height / head.height)
        pixels = head.pixels(fitting * random.uniform(0.6 if faces == 1 else 0.85, 0.9 if faces == 1 else 1))
        height, width = pixels.shape[:2]
        x = place % columns * cell_width + random.integers(cell_width - width + 1)
        y = place // columns * cell_height + random.integers(cell_height - height + 1)
        frame[y : y + height, x : x + width] = pixels[:, :: random.choice([1, -1])]
    sensor_noise = random.integers(-4, 5, (*frame.shape[:2], 1), np.int16)
    return (frame + sensor_noise).clip(0, 255).astype(np.uint8)
