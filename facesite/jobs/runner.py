"""Claiming and running jobs, so that one that is interrupted, or delivered twice, is still done once."""

import errno
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from facesite.celery import app
from facesite.jobs.queue import NotYet, Priority, pending_jobs
from facesite.models import Job

logger = logging.getLogger(__name__)

LEASE_SECONDS = 8
MAX_TRIES = 5
FIRST_RETRY_SECONDS = 0.25
OUTAGE_RETRY_SECONDS = 2
POLL_SECONDS = 0.03


def run_pending(on_progress: Callable[[int], None] = lambda left: None) -> None:
    """Work in this process until everything accepted is searchable, beside any other worker."""
    while left := pending_jobs().count():
        on_progress(left)
        if not run_next(lowest=Priority.BULK):
            time.sleep(POLL_SECONDS)


def run_next(lowest: int = Priority.BACKGROUND) -> bool:
    """Run the most urgent job that is due. False if there is none."""
    job = _claim(lowest)
    if job is None:
        return False
    if job.tries > MAX_TRIES:
        _give_up(job, job.error or "The worker stopped each time that it ran this.")
        return True
    try:
        with _keeping_lease(job):
            app.tasks[job.task].run(*(() if job.argument is None else (job.argument,)))
    except NotYet as wait:
        _release(job, wait.seconds, tries=0)
    except Exception as error:
        _handle_failure(job, error)
    else:
        Job.objects.filter(pk=job.pk).delete()
    return True


def _claim(lowest: int) -> Job | None:
    now = timezone.now()
    due = Job.objects.filter(failed=False, due_at__lte=now, priority__lte=lowest)
    for task, argument, priority in Job.objects.filter(running=True, due_at__gt=now).values_list(
        "task", "argument", "priority"
    ):
        # Slow background work of one kind may hold one worker, never all of them.
        like = {"task": task} if priority == Priority.BACKGROUND else {"task": task, "argument": argument}
        due = due.exclude(**like)
    while job := due.order_by("priority", "id").first():
        with transaction.atomic():
            if due.filter(pk=job.pk, tries=job.tries).update(
                running=True, due_at=_after(LEASE_SECONDS), tries=F("tries") + 1
            ):
                # This run starts after those were stored, so it does their work too.
                Job.objects.filter(
                    task=job.task, argument=job.argument, running=False, priority__gte=job.priority
                ).delete()
                job.tries += 1
                return job
    return None


@contextmanager
def _keeping_lease(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_SECONDS / 4):
            with suppress(DatabaseError):
                Job.objects.filter(pk=job.pk, running=True).update(due_at=_after(LEASE_SECONDS))
            connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _handle_failure(job: Job, error: Exception) -> None:
    logger.error("%s failed (try %d)", job, job.tries, exc_info=error)
    # Only the kind is stored: an exception's text could hold a name that outlives an erasure.
    kind = type(error).__name__
    if isinstance(error, OperationalError | InterfaceError) or getattr(error, "errno", 0) == errno.ENOSPC:
        _release(job, OUTAGE_RETRY_SECONDS, tries=job.tries - 1, error=kind)  # not the job's fault
    elif job.tries < MAX_TRIES:
        _release(job, FIRST_RETRY_SECONDS * 2 ** (job.tries - 1), error=kind)
    else:
        _give_up(job, kind)


def _release(job: Job, seconds: float, **fields: object) -> None:
    Job.objects.filter(pk=job.pk).update(running=False, due_at=_after(seconds), **fields)


@transaction.atomic
def _give_up(job: Job, error: str) -> None:
    _release(job, 0, failed=True, error=error)
    if gave_up := getattr(app.tasks.get(job.task), "gave_up", None):
        gave_up(job.argument)


def _after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)
