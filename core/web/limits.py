"""Bounds on what one request may bring, on what one caller may send, and on work at once."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Literal, TypeVar

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _

from core.tokens import digest
from core.web.errors import Refusal, Unavailable
from vision.cores import CORES
from vision.images import MAX_BYTES

DEFAULT_BODY_BYTES = 2 * 2**20
IMAGE_BODY_BYTES = MAX_BYTES + 2**18  # with room for the form round it
VIDEO_BODY_BYTES = 200 * 2**20 + 2**18
MAX_UPLOADS_BYTES = 384 * 2**20
MAX_POSTS_AT_ONCE = 16
MAX_WAITING = 16
MAX_WAIT_SECONDS = 3
TRIAL = "facesite.trial"  # marks a request that is run before its body has come, and may be run again


class Allowance:
    """Lets each holder take up to `most` of something at a time. Asking for more is refused at once."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._taken: Counter[str] = Counter()
        self._counting = threading.Lock()

    def left(self, holder: str) -> int:
        return self.most - self._taken[holder]

    @contextmanager
    def take(self, holder: str, amount: int, refusal: Callable[[], Refusal]) -> Iterator[None]:
        with self._counting:
            if self._taken[holder] + amount > self.most:
                raise refusal()
            self._taken[holder] += amount
        try:
            yield
        finally:
            with self._counting:
                self._taken -= Counter({holder: amount})


_working = {lane: threading.Semaphore(CORES) for lane in ("kiosks", "others")}
_admitted = Allowance(CORES + MAX_WAITING)
_posts = Allowance(MAX_POSTS_AT_ONCE)
_uploads = Allowance(MAX_UPLOADS_BYTES)

V = TypeVar("V")


def body_limit(size: int) -> Callable[[V], V]:
    """Let a view, or an API view's class, take a body of this many bytes."""

    def decorate(view: Any) -> Any:
        view.max_body_bytes = size
        return view

    return decorate


takes_image = body_limit(IMAGE_BODY_BYTES)
takes_video = body_limit(VIDEO_BODY_BYTES)


@contextmanager
def image_slot(lane: Literal["kiosks", "others"] = "others") -> Iterator[None]:
    """Hold one core for decoding and detection. Overload gets a quick 503, not a growing queue.

    Kiosks have a lane of their own, so that a frame never waits behind large photos.
    """
    with _admitted.take(lane, 1, busy):
        if not _working[lane].acquire(timeout=MAX_WAIT_SECONDS):
            raise busy()
        try:
            yield
        finally:
            _working[lane].release()


def memory_for(body_bytes: int) -> AbstractContextManager[None]:
    """Uploads are held in memory, so there is room for only so many large ones."""
    return _uploads.take("all", body_bytes, busy)


def room_for_uploads() -> int:
    return _uploads.left("all")


def caller_slot(request: HttpRequest) -> AbstractContextManager[None]:
    """Keep one caller from filling a process. Callers are told apart by credential, never by address."""
    key = request.META.get("HTTP_AUTHORIZATION")
    is_spared = TRIAL in request.META or request.path.startswith("/api/v1/kiosk/")
    if key and settings.RATE_LIMIT and not is_spared:
        _count_towards_rate(key)
    return post_slot(request.META) if request.method == "POST" else nullcontext()


def post_slot(environ: dict[str, Any]) -> AbstractContextManager[None]:
    names = ("HTTP_AUTHORIZATION", "HTTP_X_API_KEY", "HTTP_COOKIE", "PATH_INFO")
    caller = next(filter(None, map(environ.get, names)), "")
    return _posts.take(caller, 1, _too_many_at_once)


def _count_towards_rate(key: str) -> None:
    minute, second = divmod(int(time.time()), 60)
    counter = f"{digest(key.rpartition(' ')[2])}-{minute}"
    cache.add(counter, 0, timeout=120)
    if cache.incr(counter) > settings.RATE_LIMIT:
        detail = _("Too many requests: the limit is %d a minute.") % settings.RATE_LIMIT
        raise Refusal("too_many_requests", detail, 429, retry_after=60 - second)


def _too_many_at_once() -> Refusal:
    detail = _("Too many requests at once: the limit is %d.") % MAX_POSTS_AT_ONCE
    return Refusal("too_many_requests", detail, 429, retry_after=1)


def busy() -> Refusal:
    return Unavailable("busy", _("The server is busy. Try again in a moment."))
