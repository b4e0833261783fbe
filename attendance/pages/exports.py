"""Downloads. Each takes the filters of its page, and `format`."""

from collections.abc import Callable, Iterable

from django import forms
from django.http import HttpResponseBase
from django.utils import timezone

from attendance.pages.filters import EntryFilter, PeriodFilter
from attendance.reports.exports import logs, reports
from attendance.reports.exports.tables import Table
from attendance.reports.timesheets import Period, Sheet
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.errors import Refusal
from core.web.spreadsheets import download
from recognition.pages.forms import HistoryFilter

REGISTER_DAYS = 731


@needs(Can.SEE_ATTENDANCE)
def timesheet(request: AccountRequest) -> HttpResponseBase:
    return _report(request, reports.days)


@needs(Can.SEE_ATTENDANCE)
def totals(request: AccountRequest) -> HttpResponseBase:
    return _report(request, reports.totals)


@needs(Can.SEE_ATTENDANCE)
def register(request: AccountRequest) -> HttpResponseBase:
    return _report(request, reports.register, REGISTER_DAYS)


@needs(Can.SEE_ATTENDANCE)
def entries(request: AccountRequest) -> HttpResponseBase:
    _check(form := EntryFilter(request.GET))
    return _send(request, form, logs.entries(form.entries(), timezone.get_current_timezone()))


@needs(Can.SEE_HISTORY)
def history(request: AccountRequest) -> HttpResponseBase:
    _check(form := HistoryFilter(request.GET))
    return _send(request, form, logs.history(form.rows(), timezone.get_current_timezone()))


def _report(
    request: AccountRequest, layout: Callable[[Period, Iterable[Sheet]], Table], most_days: int | None = None
) -> HttpResponseBase:
    _check(form := PeriodFilter(request.GET, most_days))
    period = form.period()
    return _send(request, form, layout(period, period.stream(period.relevant(form.people()))))


def _check(form: forms.Form) -> None:
    """An empty file would look like an answer."""
    if not form.is_valid():
        raise Refusal("invalid", " ".join(str(error) for errors in form.errors.values() for error in errors))


def _send(request: AccountRequest, form: forms.Form, table: Table) -> HttpResponseBase:
    response = download(request.GET.get("format", "csv"), *table)
    person = form.cleaned_data["person"]
    audit.record(request.user, audit.Action.EXPORTED, person and person.pk, table.name)
    return response
