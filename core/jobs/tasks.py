"""The tasks that keep the queue of jobs moving."""

import time
from datetime import timedelta
from typing import Any

from celery import current_app as app
from celery.signals import beat_init

from core.clock.deadlines import shared_now
from core.jobs.queue import nudge, schedule_all, steadily
from core.jobs.runner import POLL_SECONDS, run_next
from core.models import Job, Site

SWEEP_SECONDS = 2
SHIFT_SECONDS = 5
HEARTBEAT = timedelta(seconds=10)


@app.task
def work() -> None:
    """Run jobs for a few seconds, most urgent first. Then return, so that Celery can take other messages."""
    _show_life()
    shift_ends = time.monotonic() + SHIFT_SECONDS
    while time.monotonic() < shift_ends:
        if not run_next():
            soon = shared_now() + timedelta(seconds=SWEEP_SECONDS)
            if not Job.objects.filter(failed=False, running=False, due_at__lte=soon).exists():
                return
            time.sleep(POLL_SECONDS)
    nudge()


def _show_life() -> None:
    now = shared_now()
    seen = Site.load().worker_seen_at
    if seen is None or abs(now - seen) > HEARTBEAT:
        Site.change(worker_seen_at=now)


# No message has `expires`: a worker whose clock is ahead would discard them all.
app.add_periodic_task(steadily(timedelta(seconds=SWEEP_SECONDS)), work.s(), name="sweep")


@beat_init.connect
def start_periodic_jobs(**kwargs: Any) -> None:
    """A site that is switched off each night would otherwise never reach its daily jobs."""
    schedule_all()
