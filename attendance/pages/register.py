"""The register, and setting one of its marks."""

from datetime import date
from fractions import Fraction
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from attendance.pages.cells import many_cells
from attendance.pages.entry_forms import ReasonForm
from attendance.pages.reports import report
from attendance.reports.live import LivePeriod
from attendance.reports.sheets import Sheet
from attendance.schedules import set_marks
from attendance.schedules.models import LeaveKind, Shift, Status
from attendance.schedules.timetables import Occurrence
from attendance.templatetags.attendance import percent
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.local_time import PLAUSIBLE_DATES, dates
from enrollment.people.filters import visible_people

MOST_DAYS = 184
PERSON_DAYS_PER_PAGE = 1240
SYMBOLS = {
    Status.PRESENT: "✓",
    Status.LATE: pgettext_lazy("one letter for late", "L"),
    Status.LEFT_EARLY: "↩",
    Status.ABSENT: pgettext_lazy("one letter for absent", "A"),
    Status.EXCUSED: pgettext_lazy("one letter for excused", "E"),
    Status.EXPECTED: "·",
}


class WhichMark(forms.Form):
    date = forms.DateField(validators=PLAUSIBLE_DATES)

    def __init__(self, request: AccountRequest) -> None:
        super().__init__(request.GET)
        self.fields["shift"] = forms.ModelChoiceField(Shift.objects.visible_to(request.user))
        self.fields["person"] = forms.ModelChoiceField(visible_people(request))


class MarkForm(ReasonForm):
    field_order = ["status", "reason"]
    status = forms.ChoiceField(
        label=_("Mark"),
        choices=[choice for choice in Status.choices if choice[0] != Status.EXPECTED],
        widget=forms.RadioSelect,
    )


@needs(Can.SEE_ATTENDANCE)
def register(request: AccountRequest) -> HttpResponse:
    context = report(request, MOST_DAYS, PERSON_DAYS_PER_PAGE)
    if sheets := context.get("sheets"):
        period, may_set = context["period"], request.user.can[Can.CHANGE_ATTENDANCE]
        days = dates(period.first, period.last)
        query = {"from": period.first, "to": period.last, "group": period.group.pk if period.group else ""}
        context["days"] = days
        context["legend"] = [(status, symbol, status.label) for status, symbol in SYMBOLS.items()]
        kinds = dict.fromkeys(kind for sheet in sheets for kind in sheet.leave)
        context["legend"] += [("leave", _letters(kind), kind.label) for kind in kinds]
        context["rows"] = many_cells(
            "register.html",
            rows=_rows(sheets, days),
            mark_path=reverse("set-mark") if may_set else "",
            person_path=reverse("timesheet", query=query),
            percent=percent,
        )
    return render(request, "attendance/register.html", context)


@needs(Can.CHANGE_ATTENDANCE)
def set_mark(request: AccountRequest) -> HttpResponse:
    if not (which := WhichMark(request)).is_valid():
        return redirect("register")
    person, when = which.cleaned_data["person"], which.cleaned_data["date"]
    [sheet] = LivePeriod(when, when, timezone.get_current_timezone()).sheets([person])
    marks = sheet.days[when].marks if when in sheet.days else {}
    if not (shift := next((one for one in marks if one.shift == which.cleaned_data["shift"]), None)):
        raise Http404
    mark = marks[shift]
    initial = {"status": mark.status, "reason": mark.set_by_hand and mark.set_by_hand.reason}
    form = MarkForm(request.POST or None, initial=initial)
    if "remove" in request.POST:
        set_marks.remove(person, shift, request.user)
    elif form.is_valid():
        set_marks.save(person, shift, form.cleaned_data["status"], form.cleaned_data["reason"], request.user)
    else:
        context = {"form": form, "person": person, "shift": shift, "mark": mark, "day": sheet.days[when]}
        return render(request, "attendance/set_mark.html", context | {"back": _back(request, when)})
    return redirect(_back(request, when))


def _back(request: AccountRequest, when: date) -> str:
    """The register that they came from, with its filters."""
    came_from = urlsplit(request.POST.get("back") or request.headers.get("Referer", ""))
    query = came_from.query if came_from.path == reverse("register") else f"to={when}"
    return f"{reverse('register')}?{query}"


def _letters(kind: LeaveKind) -> str:
    """A kind of leave is shown by two letters, to tell it from a mark, which has one."""
    return kind.label[:2]


def _rows(sheets: list[Sheet], days: list[date]) -> list[tuple[Sheet, list[Any]]]:
    words = {status: (str(status.label), escape(symbol)) for status, symbol in SYMBOLS.items()}

    @cache  # a class shares most of its cells, which are then escaped once
    def cell(
        shift: Occurrence | None, status: Status, by_hand: bool, kind: LeaveKind | None
    ) -> tuple[str, ...]:
        label, symbol = (kind.label, escape(_letters(kind))) if kind else words[status]
        if not shift:
            return "", status.value, label, symbol
        parts = (
            f"&shift={shift.shift.pk}&date={shift.date}",
            f"{'leave' if kind else status}{' by-hand' * by_hand}",
        )
        return *map(escape, (*parts, f"{shift.shift.name}: {label}")), symbol

    def cells(sheet: Sheet, when: date) -> list[tuple[str, ...]]:
        if not (day := sheet.days.get(when)):
            return []
        own = [
            cell(one, mark.status, mark.set_by_hand is not None, mark.leave)
            for one, mark in day.marks.items()
        ]
        if day.stays and not own:
            own.append(cell(None, Status.PRESENT, False, None))
        for kind, taken in day.unmarked_leave.items():
            half = "½" if taken.exact_days == Fraction(1, 2) else ""
            own.append(("", "leave", f"{kind.label} {half}".strip(), _letters(kind) + half))
        return own

    return [(sheet, [cells(sheet, when) for when in days]) for sheet in sheets]
