"""What a person's own page shows of their days."""

from collections import defaultdict
from datetime import date, tzinfo
from typing import NamedTuple

from django.utils import timezone

from attendance.models import CheckIn
from attendance.reports import one_person
from attendance.reports.leave_days import covers
from attendance.reports.sheets import Day
from attendance.reports.timesheets import Period
from attendance.schedules.models import LeaveKind
from attendance.schedules.rota import Rota
from attendance.schedules.timetables import Occurrence
from core.local_time import DAY
from enrollment.people.models import Person

DAYS_AHEAD = 14


class PastDay(NamedTuple):
    date: date
    day: Day | None
    entries: list[CheckIn]


class ComingDay(NamedTuple):
    date: date
    shifts: list[Occurrence]
    leave: list[LeaveKind]


def past(person: Person, period: Period) -> list[PastDay]:
    """Newest first. An entry is listed under its stay's workday: a night's check-out under the day before."""
    first, last = period.first - DAY, period.last + DAY  # a night at either end has entries in two months
    sheet = one_person.sheet(person, Period(first, last, period.zone))
    workdays = {
        at: when for when, day in sheet.days.items() for stay in day.stays for at in (stay.began, stay.ended)
    }
    entries = defaultdict(list)
    near = person.check_ins.valid().on_dates(first, last, period.zone)
    for entry in near.in_order():
        entries[workdays.get(entry.at) or entry.at.astimezone(period.zone).date()].append(entry)
    shown = sorted(
        (when for when in {*sheet.days, *entries} if period.first <= when <= period.last), reverse=True
    )
    return [PastDay(when, sheet.days.get(when), entries[when]) for when in shown]


def coming(person: Person, zone: tzinfo) -> list[ComingDay]:
    """The shifts that are not over yet."""
    now, today = timezone.now(), timezone.localdate(timezone=zone)
    first, last = today - DAY, today + DAYS_AHEAD * DAY
    timetables = Rota(first, last, zone).timetables([person])
    away = covers(timetables, first, last, zone).get(person.pk, {})
    return [
        ComingDay(when, ahead, list(away[when].taken()) if when in away else [])
        for when, shifts in timetables[person.pk].by_date.items()
        if (ahead := [one for one in shifts if one.end > now])
    ]
