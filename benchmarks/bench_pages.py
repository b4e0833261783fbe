"""Operator pages and exports on a real server: 2,000 people, six lessons a day, a million check-ins."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

import requests

from benchmarks.harness import Row, interleave, time_row, timer
from tests.running import RunningSite

PEOPLE = 2000
ENTRIES = 1_000_000
ZONE = "Europe/Berlin"
WITHIN_MS = 300

PAGES = """
    /today /today?group=1 /timesheets /timesheets?{month} /timesheets?{quarter} /timesheets?{year}
    /timesheets?{month}&group=1 /timesheets?{year}&person=1 /timesheets/register?{month}
    /timesheets/register?{two_months} /timesheets/entries /timesheets/entries?page=200
    /timesheets/entries?person=1 /timesheets/entries?group=1 /timesheets/entries?q=person
    /timesheets/entries/add /timesheets/entries/change?entry=1 /timesheets/to-correct
    /timesheets/to-correct?group=1 /timesheets/to-correct?{year} /timesheets/closed-dates /people
    /people?q=person+19 /people?page=40 /people/add /people/1 /people/1/edit /people/1/excused-days
    /people/1/enroll /people/1/erase /people/groups /people/groups/1 /people/import
    /people/links /people/expiring /history /history?page=200 /history?person=1 /history?q=person
    /history?q=0001 /history?result=unknown /history?result=wrong /history?source=api /history/1 /recognise
    /kiosks /lab /settings /settings/method /settings/threshold /settings/attendance /settings/privacy
    /settings/accounts /settings/keys /settings/webhooks /settings/backups /settings/jobs /settings/audit
    /timesheets?{quarter}&group=1 /timesheets/register?{quarter}&group=1 /people/groups/1?add /shifts
    /shifts?group=1 /shifts/add /shifts/1 /today/roll-call /timesheets/closed-dates/holidays
"""
EXPORTS = """
    /timesheets/totals/export?{month}&format=xlsx /timesheets/export?{month}&format=csv
    /timesheets/export?{month}&format=xlsx /timesheets/entries/export?{month}&format=xlsx
    /timesheets/totals/export?{quarter}&format=xlsx /timesheets/register/export?{quarter}&format=xlsx
    /timesheets/register/export?{quarter}&format=csv /timesheets/export?{quarter}&format=csv
    /history/export?since={month_ago}&format=csv /history/export?since={month_ago}&format=xlsx
"""


def run() -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(RunningSite(Path(folder), FACESITE_TIME_ZONE=ZONE)) as site,
        requests.Session() as browser,
    ):
        script = f"from benchmarks.busy_site import fill; fill({PEOPLE}, {ENTRIES})"
        browser.trust_env = False
        browser.cookies["facesite_session"] = site.command("shell", "-v0", "-c", script).stdout.strip()
        site.start().wait_until_idle()

        def fetch(path: str) -> None:
            reply = browser.get(site.url + path.format(**ranges()), allow_redirects=False, timeout=600)
            if reply.status_code != 200:
                raise RuntimeError(f"{path} answered {reply.status_code}")

        for path in PAGES.split():
            [seconds] = interleave(timer(partial(fetch, path), time.perf_counter), rounds=5)
            yield time_row(path, seconds, WITHIN_MS)
        for path in EXPORTS.split():
            yield Row(path, f"{timer(partial(fetch, path), time.perf_counter)():.1f} s")


def ranges() -> dict[str, str]:
    today = datetime.now(ZoneInfo(ZONE)).date()
    lengths = {"month": 31, "two_months": 62, "quarter": 92, "year": 366}
    firsts = {name: today - timedelta(days=days - 1) for name, days in lengths.items()}
    return {name: f"from={first}&to={today}" for name, first in firsts.items()} | {
        "month_ago": str(firsts["month"])
    }
