"""The process in which `serve` runs its cameras, so that a decoder can neither stall nor crash the site."""

import logging
import multiprocessing
import signal
import time
from contextlib import suppress
from multiprocessing.connection import Connection

import django
from django.db import Error as DatabaseError
from django.db import connection

from vision.memory import limit_kept_memory

logger = logging.getLogger(__name__)

CHECK_SECONDS = 2


def keep_running() -> None:
    """Runs the cameras' process while the site has cameras, and restarts it if it ends."""
    from core.jobs.queue import nudge  # the new process imports this module before its apps are loaded

    context = multiprocessing.get_context("spawn")
    while True:
        if _has_cameras():
            ours, theirs = context.Pipe()
            with theirs:
                (process := context.Process(target=_run, args=[theirs], daemon=True)).start()
            with ours, suppress(EOFError, OSError):
                while True:
                    ours.recv_bytes()
                    nudge()  # without Redis, only this process can reach the worker
            process.join()
            logger.error("The cameras' process has ended. Another is started.")
        time.sleep(CHECK_SECONDS)


def _has_cameras() -> bool:
    from devices.cameras.models import Camera

    try:
        return Camera.objects.filter(active=True).exists()
    except DatabaseError:
        connection.close()
        return False


def _run(pipe: Connection) -> None:
    """The child's main function. It stops when the parent ends, which makes the pipe readable."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    limit_kept_memory()
    django.setup()
    from devices.cameras.runner import Runner

    def wake_worker() -> None:
        with suppress(OSError):
            pipe.send_bytes(b"")

    Runner(wake_worker=wake_worker).run(pipe.poll)
