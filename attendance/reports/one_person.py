"""One person's sheet for their own pages, with the days of any records that were merged into theirs."""

from dataclasses import replace
from operator import add

from attendance.pay.minutes import Pay
from attendance.reports.leave import added
from attendance.reports.marks import ATTENDED
from attendance.reports.sheets import Day, Sheet
from attendance.reports.timesheets import Period
from attendance.schedules.models import Status
from enrollment.people.models import Person


def sheet(person: Person, period: Period) -> Sheet:
    """A closed period keeps a sheet for each record that it had when it was closed. This adds them up."""
    listed = period.relevant(Person.objects.filter(pk=person.pk)) if period.closed_periods else []
    own, *merged = period.sheets([person, *(record for record in listed if record != person)])
    days = own.days
    for other in merged:
        for when, day in other.days.items():
            days[when] = _joined(days[when], day) if when in days else day
    return Sheet(person, dict(sorted(days.items())))


def _joined(one: Day, other: Day) -> Day:
    """Two records' days of one date. Where both have a mark for a shift, the better one counts."""
    marks = dict(one.marks)
    for shift, mark in other.marks.items():
        if shift not in marks or marks[shift].status == Status.ABSENT or mark.status in ATTENDED:
            marks[shift] = mark
    both = one, other
    return replace(
        one,
        stays=sorted(one.stays + other.stays, key=lambda stay: stay.first),
        marks=dict(sorted(marks.items(), key=lambda pair: pair[0].start)),
        first_in=min((day.first_in for day in both if day.first_in), default=None),
        last_out=max((day.last_out for day in both if day.last_out), default=None),
        minutes=one.minutes + other.minutes,
        incomplete=one.incomplete or other.incomplete,
        leave=added(day.leave for day in both),
        rules=one.rules or other.rules,
        pay=Pay(*map(add, _pay(one), _pay(other))) if one.pay or other.pay else None,
    )


def _pay(day: Day) -> Pay:
    """Without pay rules, every minute is paid."""
    return day.pay or Pay([], 0, 0, 0, 0, day.minutes, 0, 0, 0, 0, 0)
