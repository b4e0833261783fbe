"""A running site with a kiosk, and a client that remembers what the site acknowledged."""

import itertools
import operator
import os
import signal
import sqlite3
import threading
from collections import Counter
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta

import psycopg
import requests

from tests.faces import COLLINS, HOPPER
from tests.running import wait_for

# A portrait cannot turn its head, and each visit should count.
PREPARE = """
from attendance.models import AttendanceSettings
from enrollment.models import Person
AttendanceSettings.change(repeat_minutes=0)
Person.objects.update(turn_exempt=True)
"""


class Deployment:
    def __init__(self, site):
        self.site, self.worker = site.start(), None
        if "FACESITE_REDIS_URL" in site.env:
            self.start_worker()
        self.visitor = site.enroll("Eileen Collins", COLLINS)
        site.command("shell", "-c", PREPARE)
        self.kiosk = {"Authorization": f"Bearer {site.command('create_kiosk', 'Door').stdout.strip()}"}
        self.captures, self.entries, self.visits, self.doubtful_visits = {}, [], 0, 0
        self.minutes = itertools.count()

    def start_worker(self):
        # No shared disk: its data folder is not the web server's.
        self.worker = self.site.start_worker(
            "--concurrency", "2", FACESITE_DATA_DIR=self.site.folder / "worker"
        )

    def kill_worker(self):
        os.killpg(self.worker.pid, signal.SIGKILL)
        self.worker.wait()

    def call(self, path, site=None, **options):
        reply = (site or self.site).api("POST", path, **options)
        reply.raise_for_status()
        return reply.json()

    def add_capture(self, person, photo):
        capture = self.call(f"people/{person}/captures", files={"image": photo.read_bytes()})
        self.captures[capture["id"]] = person

    def add_entry(self, person):
        at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=next(self.minutes))
        body = {"person": person, "direction": "in", "at": at.isoformat(), "reason": "test"}
        self.entries.append(self.call("check-ins", json=body)["id"])

    def visit(self, *web_servers):
        """Check in at the kiosk, sending the frames to these servers in turn."""
        self.doubtful_visits += 1
        attempt = self.call("kiosk/attempts", headers=self.kiosk)["id"]
        for site in itertools.islice(itertools.cycle(web_servers or [self.site]), 20):
            frame = {"image": COLLINS.read_bytes()}
            if (
                self.call(f"kiosk/attempts/{attempt}/frames", site, headers=self.kiosk, files=frame)["state"]
                == "accepted"
            ):
                self.visits += 1
                self.doubtful_visits -= 1
                return True
        return False

    @contextmanager
    def busy(self):
        """Keep enrolling and checking in, through whatever happens meanwhile."""
        person, done = self.site.enroll("Grace Hopper", wait=False), threading.Event()
        self.add_capture(person, HOPPER)

        def repeat(action, pause):
            while not done.wait(pause):
                with suppress(requests.RequestException):
                    action()

        work = [
            (lambda: [self.add_capture(person, HOPPER) for _ in range(2)], 0.45),
            (lambda: self.add_entry(person), 0.05),
            (self.visit, 0.1),
        ]
        threads = [threading.Thread(target=repeat, args=each) for each in work]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            done.set()
            for thread in threads:
                thread.join()

    def wait_for_progress(self):
        """Until one more of each kind has been acknowledged."""

        def counts():
            return self.visits, len(self.entries), len(self.captures)

        before = counts()
        wait_for(lambda: all(map(operator.gt, counts(), before)), what="a visit, an entry and a capture")

    def most_tries(self):
        url = self.site.env["FACESITE_DATABASE_URL"]
        database = (
            psycopg.connect(url) if url else sqlite3.connect(self.site.data_dir / "facesite.sqlite3", 60)
        )
        with closing(database):
            return database.execute("SELECT max(tries) FROM facesite_job").fetchone()[0] or 0

    def listed(self, path):
        url = f"{self.site.url}/api/v1/{path}"
        while url:
            page = self.site.session.get(url).json()
            yield from page["results"]
            url = page["next"]

    def assert_nothing_lost(self):
        self.site.wait_until_idle()
        wait_for(lambda: self.site.health()["status"] == "ok", what="a healthy site")
        assert self.site.health()["failed_jobs"] == 0
        for person in set(self.captures.values()):
            stored = self.site.api("GET", f"people/{person}").json()["captures"]
            assert {capture["status"] for capture in stored} == {"accepted"}
            assert {capture["id"] for capture in stored} >= {
                id for id, of in self.captures.items() if of == person
            }
        check_ins = list(self.listed("check-ins?limit=1000"))
        assert {entry["id"] for entry in check_ins} >= set(self.entries)
        assert set(Counter(entry["at"] for entry in check_ins).values()) <= {1}
        at_kiosk = sum(entry["person"]["id"] == self.visitor for entry in check_ins)
        assert self.visits <= at_kiosk <= self.visits + self.doubtful_visits
        assert self.site.names_in(COLLINS) == ["Eileen Collins"]
        assert not self.captures or self.site.names_in(HOPPER) == ["Grace Hopper"]
