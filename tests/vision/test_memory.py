import platform
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import threading
from concurrent.futures import ThreadPoolExecutor
import numpy as np, psutil
from facesite import process
from vision.images import decode, encode_jpeg

process.configure()
decode(encode_jpeg(np.zeros((3000, 3000, 3), np.uint8))).pixels()
frame = encode_jpeg(np.zeros((1080, 1920, 3), np.uint8))
turn, everyone = threading.Lock(), threading.Barrier(16)

def work(_):
    with turn:
        decode(frame)
    everyone.wait()

before = psutil.Process().memory_info().rss
with ThreadPoolExecutor(16) as pool:
    list(pool.map(work, range(16)))
    print((psutil.Process().memory_info().rss - before) >> 20)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc keeps freed images")
def test_threads_do_not_each_keep_room_for_a_frame():
    root = Path(__file__).parents[2]
    assert int(subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=root)) < 50
