"""A bulk enrollment on PostgreSQL and Redis, with one Celery worker and with two."""

import os
import signal
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from subprocess import Popen

import psycopg

from benchmarks.harness import Row, interleave, ratio_row
from benchmarks.sites import LeanClient, new_site
from tests.faces import LFW
from tests.running import RunningSite, create_database
from tests.servers import PG_CTL, REDIS, Postgres, Redis

PEOPLE = 600
ANY_PENDING = "SELECT 1 FROM facesite_job WHERE priority < 3 LIMIT 1"


def run() -> Iterator[Row]:
    if not (PG_CTL and REDIS and LFW.is_dir()):
        yield Row("Two workers against one", "not run: it needs PostgreSQL, redis-server and the crowd set")
        return
    with Postgres() as postgres:
        two, one = interleave(partial(_seconds, postgres, 2), partial(_seconds, postgres, 1), rounds=2)
    yield ratio_row(f"Two workers against one, {PEOPLE} people with 1 to 3 photos", two, one, 1.6)


def _seconds(postgres: Postgres, count: int) -> float:
    """The workers are paused while the photos are stored, so that only their work is timed."""
    database = create_database(postgres.url)
    with Redis() as redis, new_site(FACESITE_DATABASE_URL=database, FACESITE_REDIS_URL=redis.url) as site:
        site.start()
        workers = [site.start_worker("--concurrency", "1") for _ in range(count)]
        folders = sorted((LFW / "enrolled").iterdir())
        _enroll(site, folders[PEOPLE : PEOPLE + 30])  # each worker loads the networks
        site.wait_until_idle()
        _signal(workers, signal.SIGSTOP)
        _enroll(site, folders[:PEOPLE])
        # Asking /healthz this often would take time from the second worker's core alone.
        with psycopg.connect(database, autocommit=True) as watcher:
            start = time.perf_counter()
            _signal(workers, signal.SIGCONT)
            while watcher.execute(ANY_PENDING).fetchone():
                time.sleep(0.05)
            return time.perf_counter() - start


def _enroll(site: RunningSite, folders: list[Path]) -> None:
    client = LeanClient(site)
    for folder in folders:
        person = site.enroll(folder.name, wait=False)
        for photo in sorted(folder.glob("*.jpg")):
            assert "id" in client.post(f"people/{person}/captures", photo.read_bytes())


def _signal(workers: list[Popen], number: int) -> None:
    for worker in workers:
        os.killpg(worker.pid, number)
