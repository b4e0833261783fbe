"""The page of hours, and the context that it shares with the register."""

from datetime import date
from typing import Any

from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import AttendanceSettings
from attendance.pages.chart import hours_chart
from attendance.pages.filters import PeriodFilter
from attendance.reports.marks import Tally
from attendance.reports.sheets import Detail, decimal_hours
from attendance.reports.timesheets import Period
from attendance.schedules.models import Shift
from core.accounts.access import needs
from core.accounts.permissions import Can
from core.local_time import DAY
from core.web.paging import PAGE_SIZE, paginate
from enrollment.people.models import Membership, Person

MOST_DAYS = 366
PERSON_DAYS_PER_PAGE = 3700


@needs(Can.SEE_ATTENDANCE)
def timesheet(request: HttpRequest) -> HttpResponse:
    context = report(request, MOST_DAYS, PERSON_DAYS_PER_PAGE)
    if sheets := context.get("sheets"):
        context["chart"] = hours_chart(context["period"], sheets)
        context["hours"] = decimal_hours(sum(sheet.minutes for sheet in sheets))
    return render(request, "attendance/timesheet.html", context)


def report(request: HttpRequest, most_days: int, person_days: int) -> dict[str, Any]:
    """A long range shows fewer people at a time, and so stays as quick."""
    filters = PeriodFilter(request, most_days)
    context: dict[str, Any] = {"form": filters.form, "shortcuts": _shortcuts(timezone.localdate())}
    if not filters.is_valid():
        return context
    period, person = filters.period(), filters.asked["person"]
    people = period.relevant(filters.qs)
    size = min(PAGE_SIZE, person_days // ((period.last - period.first).days + 1))
    page = paginate(request, (people or [person]) if person else people, size)
    sheets = period.sheets(page.rows)
    if (one_page := page.number == 1 and not page.has_next) or "whole" in request.GET:
        context["whole"] = sum(
            (sheet.tally for sheet in (sheets if one_page else period.stream(people, Detail.MARKS))), Tally()
        )
    if not period.is_closed and (joined_later := _joined_later(period, page.rows)):
        context |= {"joined_later": joined_later, "joined_group": min(joined_later.values())}
    return context | {"period": period, "person": person, "page": page, "sheets": sheets}


def _joined_later(period: Period, people: list[Person]) -> dict[int, int]:
    """Those who joined a group after its shifts in this period began, each with that group."""
    rows = Membership.objects.current().filter(person__in=people, since__gt=period.begins)
    rows = rows.filter(group=period.group) if period.group else rows
    shifts = Shift.objects.between(period.first, period.last).filter(group__in=rows.values("group"))
    firsts = dict(shifts.values_list("group").annotate(Min("first")))
    return {
        person: group
        for person, group, since in rows.values_list("person", "group", "since")
        if group in firsts and since.astimezone(period.zone).date() > max(firsts[group], period.first)
    }


def _shortcuts(today: date) -> list[tuple[Any, str, str]]:
    week, first = AttendanceSettings.load().week_of(today), today.replace(day=1)
    ranges = [
        (_("This week"), week, today),
        (_("Last week"), week - 7 * DAY, week - DAY),
        (_("This month"), first, today),
        (_("Last month"), (first - DAY).replace(day=1), first - DAY),
    ]
    return [(label, since.isoformat(), until.isoformat()) for label, since, until in ranges]
