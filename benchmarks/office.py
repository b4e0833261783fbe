"""A school's site on a real server, with an administrator and an operator of three groups logged in."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import requests

from benchmarks.harness import timer
from tests.running import RunningSite

ZONE = "Europe/Berlin"
DAY = timedelta(days=1)
LARGE, SMALL = (2000, 1_000_000), (90, 10_000)  # people and check-ins


class Browser:
    def __init__(self, site: RunningSite, session: str) -> None:
        self.site, self._http = site, requests.Session()
        self._http.trust_env = False
        self._http.cookies["facesite_session"] = session

    def get(self, path: str) -> None:
        """`path` may name one of `ranges`, as in "/timesheets?{month}". The API gets the site's key."""
        http = self.site.session if path.startswith("/api/") else self._http
        _expect(200, http.get(self.site.url + path.format(**ranges()), allow_redirects=False))

    def post(self, path: str, form: dict[str, object]) -> None:
        form = form | {"csrfmiddlewaretoken": self._http.cookies["facesite_csrf"]}
        _expect(302, self._http.post(self.site.url + path, form, allow_redirects=False))


@contextmanager
def office(size: tuple[int, int] = LARGE) -> Iterator[tuple[Browser, Browser]]:
    """The administrator's browser and the operator's, on a copy of the site that is theirs to change."""
    filled, sessions = _filled(*size)
    with (
        TemporaryDirectory() as folder,
        closing(RunningSite(Path(folder), FACESITE_TIME_ZONE=ZONE)) as site,
    ):
        shutil.copytree(Path(filled.name) / "data", site.data_dir)
        assert site.session
        site.start().wait_until_idle()
        yield Browser(site, sessions[0]), Browser(site, sessions[1])


def stopwatch(work: Callable[..., object], *arguments: object) -> Callable[[], float]:
    return timer(lambda: work(*arguments), time.perf_counter)


def today() -> date:
    return datetime.now(ZoneInfo(ZONE)).date()


def month_before(day: date) -> dict[str, date]:
    last = day.replace(day=1) - DAY
    return {"from": last.replace(day=1), "to": last}


def ranges() -> dict[str, str]:
    lengths = {"month": 31, "two_months": 62, "term": 92, "year": 366}
    ends = {name: {"from": today() - DAY * (days - 1), "to": today()} for name, days in lengths.items()}
    ends["open_month"] = month_before(today())
    ends["closed_month"] = month_before(ends["open_month"]["from"])
    queries = {name: "from={from}&to={to}".format(**own) for name, own in ends.items()}
    return queries | {"month_ago": str(ends["month"]["from"]), "today": str(today())}


@cache
def _filled(people: int, entries: int) -> tuple[TemporaryDirectory[str], list[str]]:
    folder = TemporaryDirectory()
    script = f"from benchmarks.busy_site import *; fill({people}, {entries}); add_office_work()"
    site = RunningSite(Path(folder.name), FACESITE_TIME_ZONE=ZONE)
    return folder, site.command("shell", "-v0", "-c", script).stdout.split()


def _expect(status: int, reply: requests.Response) -> None:
    if reply.status_code != status:
        raise RuntimeError(f"{reply.url} answered {reply.status_code}")
