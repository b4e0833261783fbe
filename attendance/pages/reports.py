"""Timesheets and the register."""

from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from attendance.pages.chart import hours_chart
from attendance.pages.filters import PeriodFilter, monday_of
from attendance.reports.timesheets import Mark, Period, Sheet, decimal_hours
from core.accounts.access import needs
from core.accounts.permissions import Can
from core.local_time import DAY, dates
from core.web.paging import PAGE_SIZE, paginate

TIMESHEET_DAYS = 366
REGISTER_DAYS = 62
PERSON_DAYS_PER_PAGE = 7500  # a long range shows fewer people at a time, and so stays as quick
SYMBOLS = {
    Mark.PRESENT: "✓",
    Mark.LATE: pgettext_lazy("one letter for late", "L"),
    Mark.ABSENT: pgettext_lazy("one letter for absent", "A"),
    Mark.EXCUSED: pgettext_lazy("one letter for excused", "E"),
    Mark.EXPECTED: "·",
}


@needs(Can.SEE_ATTENDANCE)
def timesheet(request: HttpRequest) -> HttpResponse:
    context = _report(request, TIMESHEET_DAYS)
    if sheets := context.get("sheets"):
        context["chart"] = hours_chart(context["period"], sheets)
        context["hours"] = decimal_hours(sum(sheet.minutes for sheet in sheets))
    return render(request, "attendance/timesheet.html", context)


@needs(Can.SEE_ATTENDANCE)
def register(request: HttpRequest) -> HttpResponse:
    context = _report(request, REGISTER_DAYS)
    if sheets := context.get("sheets"):
        days = dates(context["period"].first, context["period"].last)
        context |= {"days": days, "rows": _register_rows(sheets, days)}
        context["legend"] = [(mark, symbol, mark.label) for mark, symbol in SYMBOLS.items()]
    return render(request, "attendance/register.html", context)


def _report(request: HttpRequest, most_days: int) -> dict[str, Any]:
    filters = PeriodFilter(request, most_days)
    context: dict[str, Any] = {"form": filters.form, "shortcuts": _shortcuts(timezone.localdate())}
    if not filters.is_valid():
        return context
    period: Period = filters.period()
    person = filters.asked["person"]
    size = min(PAGE_SIZE, PERSON_DAYS_PER_PAGE // ((period.last - period.first).days + 1))
    page = paginate(request, [person] if person else period.relevant(filters.qs), size)
    return context | {"period": period, "person": person, "page": page, "sheets": period.sheets(page.rows)}


def _shortcuts(today: date) -> list[tuple[Any, str, str]]:
    monday, first = monday_of(today), today.replace(day=1)
    ranges = [
        (_("This week"), monday, today),
        (_("Last week"), monday - 7 * DAY, monday - DAY),
        (_("This month"), first, today),
        (_("Last month"), (first - DAY).replace(day=1), first - DAY),
    ]
    return [(label, since.isoformat(), until.isoformat()) for label, since, until in ranges]


def _register_rows(sheets: list[Sheet], days: list[date]) -> list[tuple[Sheet, str]]:
    """Each kind of cell is rendered once, since there are thousands."""
    cell = '<td><span class="mark {}" role="img" aria-label="{}">{}</span></td>'
    cells = {mark: format_html(cell, mark, mark.label, symbol) for mark, symbol in SYMBOLS.items()}
    return [
        (
            sheet,
            mark_safe("".join(cells[sheet.days[d].mark] if d in sheet.days else "<td></td>" for d in days)),
        )
        for sheet in sheets
    ]
