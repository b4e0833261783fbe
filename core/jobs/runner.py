"""Claiming and running jobs, so that one that is interrupted, or delivered twice, is still done once."""

import errno
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import timedelta

from celery import current_app as app
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction

from core.clock.deadlines import shared_now
from core.jobs.queue import NotYet, Priority, due_in, pending_jobs, without_nudges
from core.models import Job
from vision.cores import CORES

logger = logging.getLogger(__name__)

LEASE_SECONDS = 8
MAX_TRIES = 5
FIRST_RETRY_SECONDS = 0.25
OUTAGE_RETRY_SECONDS = 2
POLL_SECONDS = 0.03
MAX_HELPERS = 3

# Claims the most urgent job that is due, unless the same task is running with the same argument. A background
# task also runs only once at a time whatever its argument, so that it cannot occupy every worker. This is one
# statement, so that no worker waits for another.
CLAIM = """
    UPDATE facesite_job SET running = TRUE, scheduled_at = %(now)s, due_at = %(lease)s, tries = tries + 1
    WHERE id = (
        SELECT id FROM facesite_job job
        WHERE NOT failed AND due_at <= %(now)s AND priority <= %(lowest)s AND NOT EXISTS (
            SELECT 1 FROM facesite_job other
            WHERE other.running AND other.due_at > %(now)s AND other.task = job.task
            AND (other.priority = %(background)s OR coalesce(other.argument, 0) = coalesce(job.argument, 0))
        )
        ORDER BY priority, id LIMIT 1 {locking}
    )
    RETURNING *
"""


def run_pending(on_progress: Callable[[], None] = lambda: None) -> None:
    """Run jobs in this process until none is pending. Other workers may run at the same time."""
    # Other threads would not see what an open transaction has stored.
    helpers = 0 if connection.in_atomic_block else min(CORES - 1, MAX_HELPERS)
    finished = threading.Event()

    def help_out() -> None:
        with closing(connection):
            while not finished.is_set():
                if not run_next(lowest=Priority.BULK):
                    finished.wait(POLL_SECONDS)

    with ThreadPoolExecutor(MAX_HELPERS) as pool:
        helping = [pool.submit(help_out) for _ in range(helpers)]
        try:
            while True:
                on_progress()
                if not run_next(lowest=Priority.BULK):
                    if not pending_jobs().exists():
                        break
                    time.sleep(POLL_SECONDS)
        finally:
            finished.set()
    for helper in helping:
        helper.result()


def run_next(lowest: int = Priority.BACKGROUND) -> bool:
    """Run the most urgent job that is due. False if there is none."""
    job = _claim(lowest)
    if job is None:
        _void_deadlines_from_the_future()
        return False
    if job.tries > MAX_TRIES:
        _give_up(job, job.error or "The worker stopped each time that it ran this.")
        return True
    try:
        with _keeping_lease(job), without_nudges():
            app.tasks[job.task].run(*(() if job.argument is None else (job.argument,)))
    except NotYet as wait:
        _release(job, wait.seconds, tries=0)
    except Exception as error:
        _handle_failure(job, error)
    else:
        Job.objects.filter(pk=job.pk).delete()
    return True


def _void_deadlines_from_the_future() -> None:
    """After the clock has been set back, make the jobs that were scheduled "in the future" due now."""
    stale = Job.objects.filter(scheduled_at__gt=shared_now() + timedelta(seconds=LEASE_SECONDS), failed=False)
    if stale.exists():
        stale.update(running=False, **due_in())


def _claim(lowest: int) -> Job | None:
    adapt = connection.ops.adapt_datetimefield_value
    times = due_in(LEASE_SECONDS)
    now, lease = adapt(times["scheduled_at"]), adapt(times["due_at"])
    values = {"now": now, "lease": lease, "lowest": int(lowest), "background": int(Priority.BACKGROUND)}
    # On PostgreSQL a worker skips rows that another is claiming. SQLite has one writer at a time.
    locking = "FOR UPDATE SKIP LOCKED" if connection.features.has_select_for_update_skip_locked else ""
    for job in list(Job.objects.raw(CLAIM.format(locking=locking), values)):
        # Waiting duplicates were stored before this run starts, so it does their work too.
        like = Job.objects.filter(task=job.task, argument=job.argument).exclude(pk=job.pk)
        like.filter(running=False, priority__gte=job.priority).delete()
        # On PostgreSQL two workers can claim duplicates at the same instant. At least one of them sees the
        # other here, and gives way.
        if like.filter(running=True, due_at__gt=shared_now()).exists():
            _release(job, 0, tries=job.tries - 1)
            return None
        return job
    return None


@contextmanager
def _keeping_lease(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_SECONDS / 4):
            with suppress(DatabaseError):
                Job.objects.filter(pk=job.pk, running=True).update(**due_in(LEASE_SECONDS))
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
    Job.objects.filter(pk=job.pk).update(running=False, **due_in(seconds), **fields)


@transaction.atomic
def _give_up(job: Job, error: str) -> None:
    _release(job, 0, failed=True, error=error)
    if gave_up := getattr(app.tasks.get(job.task), "gave_up", None):
        gave_up(job.argument)
