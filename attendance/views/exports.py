"""Downloads. Each takes the filters of its page, and `format`."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, tzinfo
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.filters import EntryFilter, PeriodFilter
from attendance.models import Direction, How
from attendance.timesheets import Mark, Period, Sheet
from facesite import spreadsheets
from facesite.access import AccountRequest, for_viewers
from facesite.accounts import audit
from facesite.errors import Refusal
from facesite.local_time import dates
from facesite.problems import explain
from recognition.forms import HistoryFilter
from recognition.models import Recognition

ROWS_PER_QUERY = 5000
REGISTER_DAYS = 731


@for_viewers
def timesheet(request: AccountRequest) -> HttpResponseBase:
    form = PeriodFilter(request.GET)
    period, sheets = _sheets(form)
    header = [_("Name"), _("Reference"), _("Date"), _("First in"), _("Last out"), _("Minutes"), _("Hours")]
    header += [_("Status"), _("Minutes late"), _("Note")]
    marks, incomplete = _labels(Mark), _("A check-in or check-out is missing")
    rows = (
        (
            *(sheet.person.name, sheet.person.reference, when),
            *(_local(day.first_in, period.zone), _local(day.last_out, period.zone), day.minutes, day.hours),
            *(marks[day.mark], day.minutes_late or None, incomplete if day.incomplete else None),
        )
        for sheet in sheets
        for when, day in sheet.days.items()
    )
    return _send(request, form, f"timesheet-{period.first}-{period.last}", header, rows)


@for_viewers
def totals(request: AccountRequest) -> HttpResponseBase:
    form = PeriodFilter(request.GET)
    period, sheets = _sheets(form)
    counted = {
        "present": _("Days present"),
        "late": _("Days late"),
        "absent": _("Days absent"),
        "excused": _("Days excused"),
        "incomplete": _("Days to correct"),
    }
    header = [_("Name"), _("Reference"), _("From"), _("To"), _("Minutes"), _("Hours"), *counted.values()]
    rows = (
        (
            *(
                sheet.person.name,
                sheet.person.reference,
                period.first,
                period.last,
                sheet.minutes,
                sheet.hours,
            ),
            *map(sheet.counts.get, counted),
        )
        for sheet in sheets
    )
    return _send(request, form, f"totals-{period.first}-{period.last}", header, rows)


@for_viewers
def register(request: AccountRequest) -> HttpResponseBase:
    form = PeriodFilter(request.GET, REGISTER_DAYS)
    period, sheets = _sheets(form)
    days, marks = dates(period.first, period.last), _labels(Mark)
    rows = (
        (
            *(sheet.person.name, sheet.person.reference),
            *(marks[sheet.days[day].mark] if day in sheet.days else None for day in days),
        )
        for sheet in sheets
    )
    return _send(
        request, form, f"register-{period.first}-{period.last}", [_("Name"), _("Reference"), *days], rows
    )


@for_viewers
def entries(request: AccountRequest) -> HttpResponseBase:
    form, zone = _valid(EntryFilter(request.GET)), timezone.get_current_timezone()
    columns = {
        "person__name": _("Name"),
        "person__reference": _("Reference"),
        "direction": _("Direction"),
        "how": _("How"),
        "made_by": _("By"),
        "reason": _("Reason"),
        "created_at": _("Entered"),
        "replaces": _("Corrects entry"),
        "voided_at": _("Voided"),
        "voided_by": _("Voided by"),
        "void_reason": _("Reason for voiding"),
    }
    shown = {
        "direction": _labels(Direction).get,
        "how": _labels(How).get,
        "created_at": lambda at: _local(at, zone),
        "voided_at": lambda at: _local(at, zone),
    }
    return _send(request, form, "entries", *_timed_table(form.entries(), columns, shown, zone))


@for_viewers
def history(request: AccountRequest) -> HttpResponseBase:
    form, zone, yes = _valid(HistoryFilter(request.GET)), timezone.get_current_timezone(), _("Yes")
    columns = {
        "person__name": _("Name"),
        "person__reference": _("Reference"),
        "result": _("Result"),
        "problem": _("Reason"),
        "distance": _("Distance"),
        "threshold": _("Threshold"),
        "yaw": _("Yaw"),
        "method": _("Method"),
        "source": _("Source"),
        "source_name": _("By"),
        "marked_wrong": _("Marked wrong"),
    }
    shown = {
        "result": _labels(Recognition.Result).get,
        "problem": lambda problem: problem and explain(problem),
        "source": _labels(Recognition.Source).get,
        "marked_wrong": lambda wrong: yes if wrong else None,
    }
    return _send(request, form, "history", *_timed_table(form.rows(), columns, shown, zone))


def _timed_table(
    found: QuerySet[Any], columns: dict[str, str], shown: dict[str, Any], zone: tzinfo
) -> tuple[list[str], Iterator[spreadsheets.Row]]:
    """Newest first. `shown` has a function for each column whose stored value is not the one to write."""
    conversions = [(index, shown[name]) for index, name in enumerate(columns) if name in shown]
    hour = timedelta(hours=1)

    def rows() -> Iterator[spreadsheets.Row]:
        for pk, at, *cells in _newest_first(found, *columns):
            for index, convert in conversions:
                cells[index] = convert(cells[index])
            local = at.astimezone(zone)
            yield local, local.utcoffset() / hour, *cells, pk

    return [_("Time"), _("Hours ahead of UTC"), *columns.values(), _("Number")], rows()


def _newest_first(found: QuerySet[Any], *columns: str) -> Iterator[tuple[Any, ...]]:
    """In short queries: an open cursor would keep erased rows in SQLite's log for as long as a download."""
    rest = found
    while batch := list(rest.order_by("-at", "-id").values_list("id", "at", *columns)[:ROWS_PER_QUERY]):
        yield from batch
        pk, at = batch[-1][:2]
        # This bound comes first, since of two upper bounds SQLite seeks only to the first.
        rest = found.model.objects.filter(at__lte=at).exclude(at=at, id__gte=pk) & found


def _sheets(form: PeriodFilter) -> tuple[Period, Iterator[Sheet]]:
    period = _valid(form).period()
    return period, period.stream(period.relevant(form.people()))


def _valid(form: Any) -> Any:
    """An empty file would look like an answer."""
    if not form.is_valid():
        raise Refusal("invalid", " ".join(error for errors in form.errors.values() for error in errors))
    return form


def _labels(choices: Any) -> dict[str, str]:
    return {value: str(label) for value, label in choices.choices}


def _local(at: datetime | None, zone: tzinfo) -> datetime | None:
    return at.astimezone(zone) if at else None


def _send(
    request: AccountRequest,
    form: forms.Form,
    stem: str,
    header: spreadsheets.Row,
    rows: Iterable[spreadsheets.Row],
) -> HttpResponseBase:
    response = spreadsheets.download(request.GET.get("format", "csv"), stem, header, rows)
    person = form.cleaned_data["person"]
    audit.record(request.user, audit.Action.EXPORTED, person and person.pk, stem)
    return response
