"""Bounds on what one request may bring, on what one caller may send, and on work at once."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _

from facesite.errors import Refusal, Unavailable
from facesite.tokens import digest
from vision.images import MAX_BYTES

DEFAULT_BODY_BYTES = 2 * 2**20
IMAGE_BODY_BYTES = MAX_BYTES + 2**18  # with room for the form round it
MAX_POSTS_AT_ONCE = 16
MAX_WAITING = 16
MAX_WAIT_SECONDS = 3

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_working = threading.Semaphore(CORES)
_admitted = threading.Semaphore(CORES + MAX_WAITING)
_posts: Counter[str] = Counter()
_counting = threading.Lock()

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


@contextmanager
def caller_slot(request: HttpRequest) -> Iterator[None]:
    """Keep one caller from filling a process. Callers are told apart by credential, never by address."""
    key = request.headers.get("Authorization")
    if key and settings.RATE_LIMIT and not request.path.startswith("/api/v1/kiosk/"):
        _count_towards_rate(key)
    caller = key or request.headers.get("Cookie") or request.path
    post = Counter({caller: int(request.method == "POST")})
    global _posts
    with _counting:
        if _posts[caller] + post[caller] > MAX_POSTS_AT_ONCE:
            raise _too_many(_("Too many requests at once: the limit is %d.") % MAX_POSTS_AT_ONCE, 1)
        _posts += post
    try:
        yield
    finally:
        with _counting:
            _posts -= post


def _count_towards_rate(key: str) -> None:
    minute, second = divmod(int(time.time()), 60)
    counter = f"{digest(key.rpartition(' ')[2])}-{minute}"
    cache.add(counter, 0, timeout=120)
    if cache.incr(counter) > settings.RATE_LIMIT:
        raise _too_many(_("Too many requests: the limit is %d a minute.") % settings.RATE_LIMIT, 60 - second)


def _too_many(detail: str, retry_after: int) -> Refusal:
    return Refusal("too_many_requests", detail, 429, retry_after)
