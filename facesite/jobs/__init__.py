"""Durable work: declare it with `job` or `every`, and ask for it with `enqueue`."""

from facesite.jobs.queue import NotYet, Priority, enqueue, every, job, pending_jobs
from facesite.jobs.runner import run_pending

__all__ = ["NotYet", "Priority", "enqueue", "every", "job", "pending_jobs", "run_pending"]
