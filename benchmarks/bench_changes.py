"""Changes, commands and a cold start, with 90 people and with 2,000, each timed once."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Row, seconds_row
from benchmarks.office import DAY, LARGE, SMALL, Browser, month_before, office, stopwatch, today
from tests.faces import HOPPER

Timed = Iterator[tuple[str, float]]


def run() -> Iterator[Row]:
    for size in (SMALL, LARGE):
        with office(size) as (browser, _):
            for part in (_changes(browser, size[0]), _commands(browser)):
                yield from (seconds_row(f"{size[0]:,} people: {work}", seconds) for work, seconds in part)


def _changes(browser: Browser, people: int) -> Timed:
    def call(method: str, path: str, body: Any = None) -> None:
        browser.site.api(method, path, json=body).raise_for_status()

    browser.get("/timesheets/entries/add")
    entry = {"direction": "in", "date": today() - DAY, "time": "05:00", "reason": "benchmark"}
    for work, path, form in (
        ("add an entry", "/timesheets/entries/add", entry | {"people": 1}),
        ("add one for everyone", "/timesheets/entries/add", entry | {"people": range(1, people + 1)}),
        ("void an entry", "/timesheets/entries/change?entry=1", {"void": "", "void-reason": "benchmark"}),
        ("correct an entry", "/timesheets/entries/change?entry=2", entry | {"direction": "out"}),
        ("merge two people", "/people/3/held", {"other": 4, "merge": ""}),
        ("close a month", "/timesheets/month-end/close", month_before(today())),
        ("reopen it", "/timesheets/month-end/2/reopen", {}),
    ):
        yield work, stopwatch(browser.post, path, form)()
    yield "the page after a change", stopwatch(browser.get, "/people")()
    yield "change a shift", stopwatch(call, "PATCH", "shifts/1", {"end": "09:45"})()
    yield "erase someone", stopwatch(call, "DELETE", "people/5")()
    yield "clear their bytes from the disk", stopwatch(browser.site.wait_until_idle)()


def _commands(browser: Browser) -> Timed:
    site = browser.site
    (site.folder / "roster.csv").write_text("name\nGrace Hopper\n")
    yield "stop the server", stopwatch(site.stop)()
    for words in (
        *(["--version"], ["help"], ["check"], ["create_api_key", "a"], ["create_kiosk", "a"]),
        *(
            ["recover_access", "admin"],
            ["import_people", "roster.csv", "--consent", "-"],
            ["identify", HOPPER],
        ),
        *(["backup", "site.zip"], ["restore", "site.zip", "--replace"]),
    ):
        yield f"`facesite {words[0]}`", stopwatch(partial(site.command, *words))()
    yield "`facesite serve`, until it listens", stopwatch(site.start)()
    yield "the first identification", stopwatch(site.names_in, HOPPER)()
    yield "the first page, Today", stopwatch(browser.get, "/today")()
