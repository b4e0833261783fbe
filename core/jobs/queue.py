"""Declaring jobs and putting them in the queue."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from typing import Any

from celery import Task, schedules
from celery import current_app as app
from django.db import transaction
from django.db.models import Q, QuerySet
from kombu.exceptions import OperationalError

from core.clock.deadlines import shared_now
from core.models import Job

logger = logging.getLogger(__name__)

Priority = Job.Priority
Declaration = Callable[[Callable[..., None]], Task]

BROKER_REST_SECONDS = 5
_broker_rests_until = 0.0
_nudging = ContextVar("nudging", default=True)


class NotYet(Exception):
    """Raised by a job that wants to run again later. It does not count as a failed try."""

    def __init__(self, seconds: float = 0) -> None:
        self.seconds = seconds


def job(title: Any, gave_up: Callable[[Any], None] | None = None) -> Declaration:
    """Make an idempotent function of at most one id into a Celery task that `enqueue` takes.

    Operators see `title` if it keeps failing; `gave_up` is then called with the id.
    """

    def declare(function: Callable[..., None]) -> Task:
        name = function.__name__  # stored in Job rows, so it leaves out the module, which may move
        assert name not in app.tasks, f"Two jobs are called {name}"
        options = {"title": title, "gave_up": staticmethod(gave_up) if gave_up else None}
        return app.task(name=name, lazy=False, **options)(function)

    return declare


def steadily(interval: timedelta) -> schedules.schedule:
    """A beat schedule on the monotonic clock. By the wall clock, setting it back an hour would pause beat."""
    return schedules.schedule(interval, nowfun=lambda: datetime.fromtimestamp(time.monotonic(), UTC))


def every(interval: timedelta, title: Any) -> Declaration:
    """Declare a background job that also runs when the site starts and at this interval."""

    def declare(function: Callable[..., None]) -> Task:
        task = job(title)(function)
        app.add_periodic_task(steadily(interval), schedule.s(task.name), name=task.name)
        PERIODIC.append(task)
        return task

    return declare


PERIODIC: list[Task] = []


@app.task
def schedule(name: str) -> None:
    if not Job.objects.filter(task=name, failed=False).exists():
        enqueue(app.tasks[name], priority=Priority.BACKGROUND)


def schedule_all() -> None:
    for task in PERIODIC:
        schedule(task.name)


def due_in(seconds: float = 0) -> dict[str, datetime]:
    """The `Job` fields that make it due, or end its lease, in this many seconds."""
    now = shared_now()
    return {"scheduled_at": now, "due_at": now + timedelta(seconds=seconds)}


def enqueue(
    task: Task, argument: int | None = None, *, priority: int = Priority.NORMAL, delay: float = 0
) -> None:
    """Store the job in the caller's transaction. Waiting jobs with the same task and argument run once."""
    Job.objects.create(task=task.name, argument=argument, priority=priority, **due_in(delay))
    if _nudging.get():
        transaction.on_commit(nudge)


@contextmanager
def without_nudges() -> Iterator[None]:
    """Enqueue without waking a worker. For code in a worker, which looks for the next job anyway."""
    token = _nudging.set(False)
    try:
        yield
    finally:
        _nudging.reset(token)


def nudge() -> None:
    """Wake a worker. A lost nudge costs only the time until the next sweep."""
    global _broker_rests_until
    if time.monotonic() < _broker_rests_until:
        return
    try:
        app.send_task("core.jobs.tasks.work", retry=False, ignore_result=True)
    except OperationalError:
        # Leave a dead broker alone for a while, so that requests do not each wait for it.
        _broker_rests_until = time.monotonic() + BROKER_REST_SECONDS
        logger.warning("The broker cannot be reached. Work is stored, and resumes when it is back.")


def pending_jobs() -> QuerySet[Job]:
    return Job.objects.filter(failed=False, priority__lt=Priority.BACKGROUND)


def retry(failed: QuerySet[Job]) -> int:
    count = failed.filter(failed=True).update(failed=False, tries=0, error="", **due_in())
    transaction.on_commit(nudge)
    return count


def unfinished_jobs() -> QuerySet[Job]:
    """The pending jobs, and failed ones whose work is still needed because they have no `gave_up` handler."""
    owing = [name for name, task in app.tasks.items() if not getattr(task, "gave_up", None)]
    return Job.objects.filter(Q(failed=False) | Q(task__in=owing), priority__lt=Priority.BACKGROUND)
