"""The longest that a check-in waits during a backup and an erasure, on a large SQLite database."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

from benchmarks.harness import Row
from benchmarks.sites import new_site
from tests.running import RunningSite

ROWS = 500_000
# One person, who sits in view of a camera, has a fifth of the history. Each of their entries has a picture.
FILL = f"""
from benchmarks.busy_site import fill
from enrollment.people.models import Person
from recognition.models import Recognition
fill(1000, {ROWS})
Recognition.objects.filter(pk__lte={ROWS // 5}).update(person=Person.objects.get(pk=1), crop=b"x" * 2500)
"""
MINUTES = itertools.count()


def run() -> Iterator[Row]:
    with new_site() as site:
        site.command("shell", "-c", FILL)
        size = (site.data_dir / "facesite.sqlite3").stat().st_size // 10**6
        site.start().wait_until_idle()

        def erase() -> None:
            site.api("DELETE", "people/1").raise_for_status()
            site.wait_until_idle()

        yield _while(site, f"A backup of {size} MB", lambda: site.command("backup", site.folder / "site.zip"))
        yield _while(site, f"Erasing {ROWS // 5:,} pictured entries from it", erase)


def _while(site: RunningSite, title: str, work: Callable[[], object]) -> Row:
    done, waits = threading.Event(), []

    def check_in() -> None:
        while not done.wait(0.05):
            at = datetime(2001, 1, 1, tzinfo=UTC) + timedelta(minutes=next(MINUTES))
            entry = {"person": 2, "direction": "in", "at": at.isoformat(), "reason": "benchmark"}
            started = time.perf_counter()
            stored = site.api("POST", "check-ins", json=entry).ok
            waits.append(time.perf_counter() - started if stored else float("inf"))

    (visitor := threading.Thread(target=check_in)).start()
    started = time.perf_counter()
    try:
        work()
    finally:
        done.set()
        visitor.join()
    result = f"longest of {len(waits)}: {max(waits) * 1000:.0f} ms, in {time.perf_counter() - started:.0f} s"
    return Row(title, result, "1000 ms", max(waits) <= 1)
