"""The one place for temporary copies of the database: in the data folder, where an erasure finds them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

PREFIX = ".facesite-partial-"


@contextmanager
def scratch_folder(wait: bool = True) -> Iterator[Path]:
    """An empty folder, for one process at a time."""
    with FileLock(settings.DATA_DIR / "scratch.lock", blocking=wait):
        for leftover in settings.DATA_DIR.glob(f"{PREFIX}*"):
            shutil.rmtree(leftover)
        (folder := settings.DATA_DIR / f"{PREFIX}copy").mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def remove_leftovers() -> bool:
    """Delete the copies that a killed process left. Returns False if a copy is in use."""
    if not any(settings.DATA_DIR.glob(f"{PREFIX}*")):
        return True
    try:
        with scratch_folder(wait=False):
            return True
    except Timeout:
        return False
