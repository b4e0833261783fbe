"""Further processes that take the API's images while the main one is busy.

Half of a frame's work is Python, which one process runs on one core. Connections, limits and jobs stay in the
main process. A process is started when requests pile up, and stopped when it has long been idle.
"""

import io
import logging
import multiprocessing
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from django.core.servers.basehttp import get_internal_wsgi_application
from django.http import HttpRequest, HttpResponse

from core.web import reach
from core.web.limits import DEFAULT_BODY_BYTES, busy
from vision.cores import CORES

logger = logging.getLogger(__name__)

MAX_PROCESSES = min(CORES - 1, 3)  # each takes about 150 MB
IDLE_SECONDS = 300

_unstarted = threading.Semaphore(0)
_idle: deque[tuple[Connection, float]] = deque()  # with since when; the longest idle is first
_in_this_process: set[HttpRequest] = set()


def allow() -> None:
    """Only `serve` does. Any other server has processes of its own."""
    for _ in range(MAX_PROCESSES):
        _unstarted.release()


def stop_idle() -> None:
    with suppress(IndexError):
        while time.monotonic() - _idle[0][1] > IDLE_SECONDS:
            _stop(_idle.popleft()[0])


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        if not _is_small_upload(request):
            return get_response(request)
        if _in_this_process and (pipe := _take_idle()):
            return _ask(pipe, request)
        if len(_in_this_process) >= CORES and _unstarted.acquire(blocking=False):
            threading.Thread(target=_start, daemon=True).start()
        _in_this_process.add(request)
        try:
            return get_response(request)
        finally:
            _in_this_process.remove(request)

    return respond


def _is_small_upload(request: HttpRequest) -> bool:
    length = str(request.META.get("CONTENT_LENGTH"))
    is_form = request.path.startswith("/api/v1/") and request.content_type == "multipart/form-data"
    return is_form and length.isdecimal() and int(length) <= DEFAULT_BODY_BYTES


def _take_idle() -> Connection | None:
    with suppress(IndexError):
        return _idle.pop()[0]
    return None


def _ask(pipe: Connection, request: HttpRequest) -> HttpResponse:
    environ = {name: value for name, value in request.META.items() if isinstance(value, str)}
    body = request.body
    try:
        pipe.send((environ, body, reach.current))
        status, headers, cookies, content = pipe.recv()
    except (EOFError, OSError):  # it may have done the work, so the request is not run again
        logger.error("An overflow process has ended. Another starts when it is needed.")
        _stop(pipe)
        raise busy() from None
    _idle.append((pipe, time.monotonic()))
    response = HttpResponse(content, status=status, headers=headers)
    response.cookies = cookies
    return response


def _start() -> None:
    """One that fails to start is not tried again."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with theirs:
        context.Process(target=_serve, args=[theirs], daemon=True).start()
    with suppress(EOFError):
        ours.recv()
        _idle.append((ours, time.monotonic()))


def _stop(pipe: Connection) -> None:
    pipe.close()
    _unstarted.release()


def _serve(pipe: Connection) -> None:
    """In the new process, until the main one closes the pipe or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    application = get_internal_wsgi_application()
    from core.jobs.queue import without_nudges  # these need the apps loaded
    from core.methods import chosen_method

    chosen_method()
    # Without Redis a nudge would not leave this process. The worker's sweep finds the jobs.
    with suppress(EOFError, ConnectionError), without_nudges():
        pipe.send("ready")
        while True:
            environ, body, reach.current = pipe.recv()
            response = application(environ | {"wsgi.input": io.BytesIO(body)}, lambda *head: None)
            pipe.send((response.status_code, dict(response.headers), response.cookies, response.content))
            response.close()
