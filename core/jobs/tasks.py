"""The tasks that keep the queue of jobs moving."""

import time
from datetime import timedelta
from typing import Any

from celery import current_app as app
from celery.signals import beat_init
from django.core.management import call_command
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import PERIODIC, every, nudge, schedule
from core.jobs.runner import POLL_SECONDS, run_next
from core.models import Job, Site

SWEEP_SECONDS = 2
SHIFT_SECONDS = 5
HEARTBEAT = timedelta(seconds=10)


@app.task
def work() -> None:
    """Run jobs in order of urgency, then make way for the other messages."""
    _show_life()
    shift_ends = time.monotonic() + SHIFT_SECONDS
    while time.monotonic() < shift_ends:
        if not run_next():
            soon = timezone.now() + timedelta(seconds=SWEEP_SECONDS)
            if not Job.objects.filter(failed=False, running=False, due_at__lte=soon).exists():
                return
            time.sleep(POLL_SECONDS)
    nudge()


def _show_life() -> None:
    now = timezone.now()
    seen = Site.load().worker_seen_at
    if seen is None or abs(now - seen) > HEARTBEAT:
        Site.change(worker_seen_at=now)


app.add_periodic_task(SWEEP_SECONDS, work.s(), name="sweep", expires=30)


@beat_init.connect
def start_periodic_jobs(**kwargs: Any) -> None:
    """A site that is switched off each night would otherwise never reach its daily jobs."""
    for task in PERIODIC:
        schedule(task.name)


@every(timedelta(days=1), _("Removing expired logins"))
def clear_sessions() -> None:
    call_command("clearsessions")
