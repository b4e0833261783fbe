"""Downloads. Each takes the filters of its page, `format`, and for CSV `separator` and `decimal`."""

from collections.abc import Callable, Iterable

from django.http import HttpResponseBase
from django.utils import timezone

from attendance.pages.filters import EntryFilter, PeriodFilter
from attendance.reports import leave_year
from attendance.reports.exports import logs, reports
from attendance.reports.exports.tables import Table
from attendance.reports.sheets import Detail, Sheet
from attendance.reports.timesheets import Period
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.api.filters import Filters
from core.web.errors import Refusal
from core.web.spreadsheets import download
from enrollment.people.filters import PeopleFilter
from recognition.models import Recognition
from recognition.pages.forms import HistoryFilter

REGISTER_DAYS = 731


@needs(Can.SEE_ATTENDANCE)
def timesheet(request: AccountRequest) -> HttpResponseBase:
    return _report(request, reports.days)


@needs(Can.SEE_ATTENDANCE)
def totals(request: AccountRequest) -> HttpResponseBase:
    return _report(request, reports.totals)


@needs(Can.SEE_ATTENDANCE)
def payroll(request: AccountRequest) -> HttpResponseBase:
    return _report(request, reports.payroll)


@needs(Can.SEE_ATTENDANCE)
def register(request: AccountRequest) -> HttpResponseBase:
    return _report(request, reports.register, REGISTER_DAYS, Detail.MARKS)


@needs(Can.SEE_ATTENDANCE)
def leave(request: AccountRequest) -> HttpResponseBase:
    _check(filters := PeopleFilter(request.GET, request=request))
    year = leave_year.so_far()
    sheets = year.stream(year.relevant(filters.qs), Detail.DAYS_OF_LEAVE)
    return _send(request, filters, reports.leave(year, sheets))


@needs(Can.SEE_ATTENDANCE)
def entries(request: AccountRequest) -> HttpResponseBase:
    _check(filters := EntryFilter(request))
    return _send(request, filters, logs.entries(filters.qs, timezone.get_current_timezone()))


@needs(Can.SEE_HISTORY)
def history(request: AccountRequest) -> HttpResponseBase:
    _check(filters := HistoryFilter(request.GET, Recognition.objects.all(), request=request))
    return _send(request, filters, logs.history(filters.qs, timezone.get_current_timezone(), request.user))


def _report(
    request: AccountRequest,
    layout: Callable[[Period, Iterable[Sheet]], Table],
    most_days: int | None = None,
    detail: Detail = Detail.PAY,
) -> HttpResponseBase:
    _check(filters := PeriodFilter(request, most_days))
    period = filters.period()
    return _send(request, filters, layout(period, period.stream(period.relevant(filters.qs), detail)))


def _check(filters: Filters) -> None:
    """Refuses invalid filters. They would give an empty file, which looks like a real result."""
    if not filters.is_valid():
        raise Refusal(
            "invalid", " ".join(str(error) for errors in filters.errors.values() for error in errors)
        )


def _send(request: AccountRequest, filters: Filters, table: Table) -> HttpResponseBase:
    asked = request.GET.get
    response = download(asked("format", "csv"), *table, asked("separator", ","), asked("decimal", "."))
    person = filters.asked["person"]
    audit.record(request.user, audit.Action.EXPORTED, person and person.pk, table.name)
    return response
