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
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from django.core.servers.basehttp import get_internal_wsgi_application
from django.http import HttpRequest, HttpResponse

from core.web import reach
from core.web.limits import DEFAULT_BODY_BYTES, busy
from vision.cores import CORES

logger = logging.getLogger(__name__)

MAX_PROCESSES = min(CORES - 1, 3)  # each takes about 150 MB
MAX_QUEUED = 4  # for each; the rest wait in the main process, where an overload is refused
IDLE_SECONDS = 300
UPLOAD_TYPES = ("multipart/form-data", "image/", "application/octet-stream")


class _Process:
    def __init__(self, pipe: Connection) -> None:
        self.pipe, self.used_at = pipe, time.monotonic()
        self.requests: set[HttpRequest] = set()
        self._sending, self._receiving = threading.Lock(), threading.Lock()

    def ask(self, question: Any) -> Any:
        """Send a request to the process, and wait for its answer.

        Another thread can send the next one meanwhile. Answers come in order, so the receiving lock is taken
        before the sending lock is released.
        """
        self.used_at = time.monotonic()
        with self._sending:
            self.pipe.send(question)
            self._receiving.acquire()
        try:
            return self.pipe.recv()
        finally:
            self._receiving.release()

    def stop(self) -> None:
        """Give it no more requests. When the last one is done, its pipe is closed and the process ends."""
        with suppress(ValueError):  # another request was first
            _processes.remove(self)
            _unstarted.release()


_unstarted = threading.Semaphore(0)
_processes: list[_Process] = []
_in_this_process: set[HttpRequest] = set()


def allow() -> None:
    """Let overflow processes start. Only `serve` calls this: other servers, like gunicorn, have their own."""
    for _ in range(MAX_PROCESSES):
        _unstarted.release()


def stop_idle() -> None:
    for process in _processes.copy():
        if time.monotonic() - process.used_at > IDLE_SECONDS:
            process.stop()


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        if not _is_small_upload(request):
            return get_response(request)
        process = min(_processes, key=lambda process: len(process.requests), default=None)
        if process and len(process.requests) >= min(len(_in_this_process), MAX_QUEUED):
            process = None
        if not process and len(_in_this_process) >= CORES and _unstarted.acquire(blocking=False):
            threading.Thread(target=_start, daemon=True).start()
        under_way = process.requests if process else _in_this_process
        under_way.add(request)
        try:
            return _hand_over(process, request) if process else get_response(request)
        finally:
            under_way.remove(request)

    return respond


def _is_small_upload(request: HttpRequest) -> bool:
    length = str(request.META.get("CONTENT_LENGTH"))
    is_upload = request.path.startswith("/api/v1/") and str(request.content_type).startswith(UPLOAD_TYPES)
    return is_upload and length.isdecimal() and int(length) <= DEFAULT_BODY_BYTES


def _hand_over(process: _Process, request: HttpRequest) -> HttpResponse:
    environ = {name: value for name, value in request.META.items() if isinstance(value, str)}
    question = environ, request.body, reach.current
    try:
        status, headers, cookies, content = process.ask(question)
    except (EOFError, OSError):  # it may have done the work, so the request is not run again
        logger.error("An overflow process has ended. Another starts when it is needed.")
        process.stop()
        return busy().response(request)
    response = HttpResponse(content, status=status, headers=headers)
    response.cookies = cookies
    return response


def _start() -> None:
    """Start a process, and use it once it is ready. If it fails to start, it is not tried again."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with theirs:
        context.Process(target=_serve, args=[theirs], daemon=True).start()
    with suppress(EOFError):
        ours.recv()
        _processes.append(_Process(ours))


def _serve(pipe: Connection) -> None:
    """In the new process, until the main one closes the pipe or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    application: Any = get_internal_wsgi_application()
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
