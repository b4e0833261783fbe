"""Bounds on what one request may bring, and on how many may work on images at once."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from facesite.errors import Unavailable
from vision.images import MAX_BYTES

DEFAULT_BODY_BYTES = 2 * 2**20
IMAGE_BODY_BYTES = MAX_BYTES + 2**20
MAX_WAITING = 16
MAX_WAIT_SECONDS = 3

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_working = threading.Semaphore(CORES)
_admitted = threading.Semaphore(CORES + MAX_WAITING)

V = TypeVar("V")


def body_limit(size: int) -> Callable[[V], V]:
    """Let a view, or an API view's class, take a body of this many bytes."""

    def decorate(view: Any) -> Any:
        view.max_body_bytes = size
        return view

    return decorate


takes_image = body_limit(IMAGE_BODY_BYTES)


@contextmanager
def image_slot() -> Iterator[None]:
    """Hold one core for decoding and detection. Overload gets a quick 503, not a growing queue."""
    busy = Unavailable("busy", _("The server is busy. Try again in a moment."))
    if not _admitted.acquire(blocking=False):
        raise busy
    try:
        if not _working.acquire(timeout=MAX_WAIT_SECONDS):
            raise busy
        try:
            yield
        finally:
            _working.release()
    finally:
        _admitted.release()
