"""A month for 2,000 people on a real server: six shifts a day, with every pay rule on."""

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

PEOPLE, GROUPS, ENTRIES = 2000, 67, 115_000  # six weeks
ZONE = "Europe/Berlin"
WITHIN_MS = 3000
RULES = {
    **{"from": "2020-01-01", "break_after": 360, "break_minutes": 30, "round_to": 5},
    **{"daily_overtime_after": 420, "weekly_overtime_after": 1900, "from_shift_start": True},
    **{"night_start": "15:00", "night_end": "09:00", "public_holidays": True},
}


def run() -> Iterator[Row]:
    last = datetime.now(ZoneInfo(ZONE)).date() - timedelta(days=1)
    month = {"from": str(last - timedelta(days=30)), "to": str(last)}
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(RunningSite(Path(folder), FACESITE_TIME_ZONE=ZONE)) as site,
        requests.Session() as browser,
    ):
        script = f"from benchmarks.busy_site import fill; fill({PEOPLE}, {ENTRIES})"
        browser.trust_env = False
        browser.cookies["facesite_session"] = site.command("shell", "-v0", "-c", script).stdout.strip()
        site.start().wait_until_idle()
        for group in range(1, GROUPS + 1):
            site.api("POST", f"groups/{group}/pay-rules", json=RULES).raise_for_status()

        def fetch(path: str) -> None:
            browser.get(f"{site.url}/timesheets/month-end/{path}", params=month).raise_for_status()

        def close() -> None:
            form = month | {"csrfmiddlewaretoken": browser.cookies["facesite_csrf"]}
            reply = browser.post(f"{site.url}/timesheets/month-end/close", form, allow_redirects=False)
            if reply.status_code != 302:
                raise RuntimeError(f"Closing answered {reply.status_code}")

        def measure(work: str, path: str) -> Row:
            [seconds] = interleave(timer(partial(fetch, path), time.perf_counter), rounds=3)
            return time_row(work, seconds, WITHIN_MS)

        yield measure("Payroll export of an open month", "export")
        yield measure("Its page, with what is still open", "period")
        yield Row("Closing it", f"{timer(close, time.perf_counter)():.1f} s")
        yield measure("Payroll export of the closed month", "export")
        yield measure("Its page", "period")
