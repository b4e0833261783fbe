"""A bulk enrollment on PostgreSQL and Redis, with one Celery worker and with two."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks.frames import VGA, frames
from benchmarks.harness import Row, interleave, ratio_row
from benchmarks.sites import image_poster, new_site
from tests.running import create_database, wait_for
from tests.servers import PG_CTL, REDIS, Postgres, Redis

PEOPLE, PHOTOS = 100, 6


def run() -> Iterator[Row]:
    if not (PG_CTL and REDIS):
        yield Row("Two workers against one", "not run: it needs PostgreSQL and redis-server")
        return
    with Postgres() as postgres:
        two, one = interleave(partial(_seconds, postgres, 2), partial(_seconds, postgres, 1), rounds=3)
    yield ratio_row(f"Two workers against one, {PEOPLE * PHOTOS} photos", two, one, 1.6)


def _seconds(postgres: Postgres, workers: int) -> float:
    """The photos are stored first, and the clock starts once the workers are under way."""
    with (
        Redis() as redis,
        new_site(FACESITE_DATABASE_URL=create_database(postgres.url), FACESITE_REDIS_URL=redis.url) as site,
    ):
        site.start()
        for number in range(PEOPLE + PEOPLE // 5):
            post = image_poster(site, f"people/{site.enroll(f'Person {number}', wait=False)}/captures")
            for jpeg in frames(VGA, 1, 2 * PHOTOS)[::2]:
                post(jpeg)
        for _ in range(workers):
            site.start_worker("--concurrency", "1")
        wait_for(lambda: site.health()["pending_jobs"] <= PEOPLE * PHOTOS)
        start = time.perf_counter()
        while site.health()["pending_jobs"]:
            time.sleep(0.2)
        return time.perf_counter() - start
