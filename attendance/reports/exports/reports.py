"""Downloads that are worked out from people's days."""

from collections.abc import Iterable
from dataclasses import astuple

from django.utils.translation import gettext as _

from attendance.reports.exports.tables import Table, labels, local
from attendance.reports.sheets import Day, Sheet
from attendance.reports.timesheets import Period
from attendance.schedules.models import Status
from core.local_time import dates


def days(period: Period, sheets: Iterable[Sheet]) -> Table:
    header = [_("Name"), _("Reference"), _("Date"), _("First in"), _("Last out"), _("Minutes"), _("Hours")]
    header += [_("Status"), _("Minutes late"), _("Note")]
    marks, incomplete = labels(Status), _("A check-in or check-out is missing")
    rows = (
        (
            *(sheet.person.name, sheet.person.reference, when),
            *(local(day.first_in, period.zone), local(day.last_out, period.zone), day.minutes, day.hours),
            *(marks[day.status], day.minutes_late or None, incomplete if day.incomplete else None),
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
    header += [_("Shifts excused"), _("Attendance (%)")]
    rows = (
        (
            *(sheet.person.name, sheet.person.reference, period.first, period.last),
            *(sheet.minutes, sheet.hours, *map(sheet.counts.get, counted)),
            *(*astuple(sheet.tally), sheet.tally.percentage),
        )
        for sheet in sheets
    )
    return Table(f"totals-{period.first}-{period.last}", header, rows)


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


def _in_words(day: Day, words: dict[str, str]) -> str:
    """One word, unless the day's shifts have different marks."""
    statuses = [mark.status for mark in day.marks.values()]
    if not statuses or statuses.count(statuses[0]) == len(statuses):
        return words[day.status]
    return "; ".join(f"{one.shift.name}: {words[mark.status]}" for one, mark in day.marks.items())
