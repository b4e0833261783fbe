"""Downloads that are worked out from people's days."""

from collections.abc import Iterable
from dataclasses import astuple
from operator import attrgetter

from django.utils.translation import gettext as _

from attendance.reports import leave_year
from attendance.reports.exports.tables import Table, labels, local
from attendance.reports.leave import ByKind, Taken
from attendance.reports.sheets import Day, Sheet, decimal_hours
from attendance.reports.timesheets import Period
from attendance.schedules.models import Status
from core.local_time import dates
from core.web.spreadsheets import Row


def days(period: Period, sheets: Iterable[Sheet]) -> Table:
    header = [_("Name"), _("Reference"), _("Date"), _("First in"), _("Last out"), _("Minutes"), _("Hours")]
    header += [_("Status"), _("Minutes late"), _("Note"), *_leave_header(), *_pay_header()]
    marks, incomplete = labels(Status), _("A check-in or check-out is missing")
    rows = (
        (
            *(sheet.person.name, sheet.person.reference, when),
            *(local(at, (day.closed or period).zone) for at in (day.first_in, day.last_out)),
            *(day.minutes, day.hours),
            *(marks[day.status], day.minutes_late or None, incomplete if day.incomplete else None),
            *(*_leave_cells(day.leave, [day]), *day.figures),
        )
        for sheet in sheets
        for when, day in sheet.days.items()
    )
    return Table(f"timesheet-{period.first}-{period.last}", header, rows)


def totals(period: Period, sheets: Iterable[Sheet]) -> Table:
    counted = {
        "present": _("Days present"),
        "late": _("Days late"),
        "absent": _("Days absent"),
        "excused": _("Days excused"),
        "incomplete": _("Days to correct"),
    }
    header = [_("Name"), _("Reference"), _("From"), _("To"), _("Minutes"), _("Hours"), *counted.values()]
    header += [_("Shifts present"), _("Shifts late"), _("Shifts left early"), _("Shifts absent")]
    header += [_("Shifts excused"), _("Attendance (%)"), *_leave_header(), *_pay_header()]
    rows = (
        (
            *(sheet.person.name, sheet.person.reference, period.first, period.last),
            *(sheet.minutes, sheet.hours, *map(sheet.counts.get, counted)),
            *(*astuple(sheet.tally), sheet.tally.percentage),
            *(*_leave_cells(sheet.leave, sheet.days.values()), *sheet.figures),
        )
        for sheet in sheets
    )
    return Table(f"totals-{period.first}-{period.last}", header, rows)


def payroll(period: Period, sheets: Iterable[Sheet]) -> Table:
    """It has a column only for kinds of leave that were taken, so a new kind changes no closed export."""
    header = [_("Name"), _("Reference"), _("From"), _("To"), _("Minutes"), *_pay_header(), _("Hours")]
    header += [_("Paid hours"), _("Overtime hours"), _("Night hours"), _("Public holiday hours")]
    header += [_("Days present"), _("Days absent"), _("Days excused"), _("Days to correct")]
    people = []
    for sheet in sheets:
        minutes = sheet.minutes, *sheet.figures
        row = (sheet.person.name, sheet.person.reference, period.first, period.last, *minutes)
        days = map(sheet.counts.get, ("present", "absent", "excused", "incomplete"))
        leave_cells = _paid_and_not(sheet.days.values())
        people.append(((*row, *map(decimal_hours, minutes), *days, *leave_cells), sheet.leave))
    kinds = sorted({kind for _row, own in people for kind in own}, key=attrgetter("pk"))
    header += [*_leave_header()[1:], *(_("Days of leave: %(kind)s") % {"kind": kind.label} for kind in kinds)]
    rows = ((*row, *(own.get(kind, Taken()).days for kind in kinds)) for row, own in people)
    return Table(f"payroll-{period.first}-{period.last}", header, rows)


def register(period: Period, sheets: Iterable[Sheet]) -> Table:
    columns, marks = dates(period.first, period.last), labels(Status)
    rows = (
        (
            *(sheet.person.name, sheet.person.reference),
            *(_in_words(sheet.days[day], marks) if day in sheet.days else None for day in columns),
        )
        for sheet in sheets
    )
    return Table(f"register-{period.first}-{period.last}", [_("Name"), _("Reference"), *columns], rows)


def leave(year: Period, sheets: Iterable[Sheet]) -> Table:
    kinds, people = leave_year.table(sheets)
    header = [_("Name"), _("Reference"), _("From"), _("To"), *(kind.label for kind in kinds)]
    rows = (
        (person.name, person.reference, year.first, year.last, *(taken.days for taken in amounts))
        for person, amounts in people
    )
    return Table(f"leave-{year.first}-{year.last}", header, rows)


def _pay_header() -> list[str]:
    """In the order of `Figures`."""
    return [_("Paid minutes"), _("Overtime minutes"), _("Night minutes"), _("Public holiday minutes")]


def _leave_header() -> list[str]:
    return [_("Leave"), _("Days of paid leave"), _("Hours of paid leave"), _("Days of unpaid leave")]


def _leave_cells(by_kind: ByKind, days: Iterable[Day]) -> Row:
    if not by_kind:
        return None, None, None, None
    return "; ".join(_amounts(by_kind)), *_paid_and_not(days)


def _paid_and_not(days: Iterable[Day]) -> Row:
    """Added up day by day: a kind can be paid in a closed period, and unpaid after it."""
    amounts = [amount for day in days if day.leave for amount in day.leave.items()]
    paid = sum((taken for kind, taken in amounts if kind.paid), Taken())
    unpaid = sum((taken for kind, taken in amounts if not kind.paid), Taken())
    return paid.days, decimal_hours(paid.minutes), unpaid.days


def _amounts(by_kind: ByKind) -> list[str]:
    return [f"{kind.label} {taken.days.normalize():f}" for kind, taken in by_kind.items()]


def _in_words(day: Day, words: dict[str, str]) -> str:
    """One word, unless the day's shifts have different marks, or part of it is leave."""
    said = {one: mark.leave.label if mark.leave else words[mark.status] for one, mark in day.marks.items()}
    if len(set(said.values())) > 1:
        marks = [f"{one.shift.name}: {word}" for one, word in said.items()]
    else:
        marks = list(set(said.values())) or ([words[Status.PRESENT]] if day.stays else [])
    return "; ".join(marks + _amounts(day.unmarked_leave))
