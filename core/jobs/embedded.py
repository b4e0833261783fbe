"""A Celery worker and Celery's beat as threads of `facesite serve`."""

import threading

from celery import beat
from celery import current_app as app
from celery.app.trace import setup_worker_optimizations

from core.clock.deadlines import shared_now
from core.jobs.queue import due_in, nudge
from core.models import Job, Site

WORKER_THREADS = 2


def start_worker() -> None:
    setup_worker_optimizations(app)  # without it no task runs
    worker = app.WorkController(
        pool="threads",
        concurrency=WORKER_THREADS,
        prefetch_multiplier=0,  # no limit, since at a limit Celery's in-memory broker stalls for seconds
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    # Jobs that were running when the last server stopped can start at once, without waiting for their leases.
    Job.objects.filter(running=True).update(running=False, **due_in())
    Site.change(worker_seen_at=shared_now())
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    nudge()


def start_beat() -> None:
    service = beat.Service(app, max_interval=1, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=service.start, name="beat", daemon=True).start()
