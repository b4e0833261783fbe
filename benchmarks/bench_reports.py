"""Reports on all of 2,000 people, with six lessons a day, leave and every pay rule, each timed once."""

from collections.abc import Iterator

from benchmarks.harness import Row, seconds_row
from benchmarks.office import office, stopwatch

WITHIN_SECONDS = {
    3: """
        /timesheets/month-end/period?{open_month} /timesheets/month-end/export?{open_month}
        /timesheets/month-end/export?{closed_month} /timesheets/month-end/1/reopen /timesheets?{month}&whole
        /api/v1/timesheet?{month} /api/v1/register?{month}
    """,
    5: """
        /timesheets/export?{month}&format=csv /timesheets/export?{month}&format=xlsx
        /timesheets/entries/export?{month}&format=csv /timesheets/entries/export?{month}&format=xlsx
        /history/export?since={month_ago}&format=csv /history/export?since={month_ago}&format=xlsx
        /timesheets/totals/export?{term}&format=xlsx /timesheets/register/export?{term}&format=xlsx
        /timesheets/register/export?{term}&format=csv /timesheets/export?{term}&format=csv /leave/export
    """,
    None: "/timesheets/entries/export?format=csv",
}


def run() -> Iterator[Row]:
    with office() as (administrator, _):
        for target, paths in WITHIN_SECONDS.items():
            for path in paths.split():
                yield seconds_row(path, stopwatch(administrator.get, path)(), target)
