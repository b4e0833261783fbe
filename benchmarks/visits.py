"""Head Pose people at a kiosk: their frames, and a running site that knows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import cv2
import numpy as np

from benchmarks.bench_identify import PEOPLE
from benchmarks.frames import JPEG_QUALITY, VGA
from benchmarks.sites import new_site
from tests.faces import head_pose
from tests.running import RunningSite
from vision.images import decode, encode_jpeg

HEADS = (1, 2, 3)
EVERYDAY_PANS = [0] * 6 + [15] * 3 + [30] * 3 + [45] * 6  # at ten frames a second

# These heads visit far more often than people do, so the rule against repeats is off: every visit is stored.
SET_UP = """
from devices.kiosks.models import Kiosk
from attendance.models import AttendanceSettings
AttendanceSettings.change(repeat_minutes=0)
print(*(Kiosk.issue(name=str(number), paired=True)[1] for number in range({kiosks})))
"""


@cache
def head_frame(head: int, pan: int) -> bytes:
    pixels = cv2.resize(decode(head_pose(head, 2, pan).read_bytes()).pixels(), VGA)
    return encode_jpeg(np.asarray(pixels), JPEG_QUALITY)


@contextmanager
def kiosk_site(kiosks: int) -> Iterator[tuple[RunningSite, list[str]]]:
    """With the heads enrolled beside the synthetic people, and the secrets of this many kiosks."""
    with new_site(PEOPLE) as site:
        site.start()
        for head in HEADS:
            site.enroll(f"Person {head}", *(head_pose(head, 1, pan) for pan in range(-45, 46, 15)))
            for pan in range(-45, 46, 15):
                head_frame(head, pan)
        yield site, site.command("shell", "--no-imports", "-c", SET_UP.format(kiosks=kiosks)).stdout.split()
