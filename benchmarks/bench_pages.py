"""Pages and the API's lists: with 2,000 people and a million check-ins, limited to groups, and with 90."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from benchmarks.harness import Row, interleave, time_row
from benchmarks.office import SMALL, office, stopwatch

WITHIN_MS = 300

OPERATORS = """
    /today /today?group=1 /today/roll-call /today/lessons /attention /review /requests
    /timesheets /timesheets?{month} /timesheets?{term} /timesheets?{year} /timesheets?{term}&group=1
    /timesheets?{year}&person=1 /timesheets/register?{month} /timesheets/register?{two_months}
    /timesheets/register?{term}&group=1 /timesheets/day?person=1&date={today}
    /timesheets/entries /timesheets/entries?page=200 /timesheets/entries?person=1 /timesheets/entries?group=1
    /timesheets/entries?q=person /timesheets/entries/add /timesheets/to-correct /timesheets/to-correct?group=1
    /timesheets/to-correct?{year} /timesheets/closed-dates /timesheets/pay-rules /timesheets/month-end
    /timesheets/month-end/period?{closed_month} /timesheets/month-end/late?{closed_month} /leave
    /shifts /shifts?group=1 /shifts/add /shifts/1 /shifts/1/register /my-hours/benchmark
    /people /people?q=person+19 /people?page=40 /people/add /people/1 /people/1/edit /people/1/excused-days
    /people/1/enroll /people/1/export /people/groups /people/groups/1 /people/groups/1?add /people/links
    /people/expiring /people/mail /history /history?page=200 /history?person=1 /history?q=person
    /history?result=unknown /history?result=wrong /history?source=api
"""
ADMINISTRATORS = """
    /timesheets/entries/change?entry=1 /timesheets/closed-dates/holidays /leave/kinds /shifts/buildings
    /people/1/erase /people/import /history/1 /recognise /kiosks /cameras /lab /settings /settings/method
    /settings/threshold /settings/attendance /settings/privacy /settings/accounts /settings/keys
    /settings/webhooks /settings/mail /settings/backups /settings/jobs /settings/audit
    /settings/mqtt /api-docs /api/v1/places /start
    /api/v1/openapi.json /api/v1/people?limit=1000 /api/v1/groups /api/v1/groups/1/members
    /api/v1/shifts?limit=1000 /api/v1/history?limit=1000 /api/v1/history?person=1 /api/v1/closed-periods
    /api/v1/check-ins?limit=1000 /api/v1/check-ins?{year}&group=1 /api/v1/timesheet?{month}&group=1
    /api/v1/register?{month}&group=1 /api/v1/recognition/subjects /api/v1/recognition/faces
"""


def run() -> Iterator[Row]:
    with office() as (administrator, operator), office(SMALL) as (on_small_site, _):
        for path in (OPERATORS + ADMINISTRATORS).split():
            first = stopwatch(administrator.get, path)()
            others = {"90 people": on_small_site} | (
                {"limited": operator} if path in OPERATORS.split() else {}
            )
            timers = (stopwatch(browser.get, path) for browser in (administrator, *others.values()))
            seconds, *of_others = interleave(*timers, rounds=3)
            notes = {"first time": first} | dict(zip(others, map(median, of_others), strict=True))
            row = time_row(path, seconds, WITHIN_MS)
            yield replace(row, result=row.result + "".join(f"; {k} {v * 1000:.0f}" for k, v in notes.items()))
