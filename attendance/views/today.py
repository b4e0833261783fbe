"""Who is in, who has left and who has not come."""

from datetime import datetime
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.filters import PeopleChoice
from attendance.models import CheckIn
from attendance.timesheets import Mark, Period, Sheet
from facesite.access import for_viewers

IN, LEFT, NOT_COME = range(3)


class Line(NamedTuple):
    """All text, ready to print: formatting thousands of values in a template is slow."""

    id: str
    name: str
    time: str
    mark: str
    note: str


@for_viewers
def today(request: HttpRequest) -> HttpResponse:
    form, day = PeopleChoice(request.GET), timezone.localdate()
    people = form.people().only("name", "created_at", "deactivated_at")
    period = Period(day, day, timezone.get_current_timezone(), form.cleaned_data.get("group"))
    notes = {mark.value: str(mark.label) for mark in Mark if mark != Mark.PRESENT}
    notes["incomplete"] = _("No check-out")
    lists: list[list[Line]] = [[], [], []]
    for sheet in period.sheets(list(people)):
        where, since = _whereabouts(period, sheet)
        if where == NOT_COME and not sheet.person.is_active:
            continue
        mark = "incomplete" if where == LEFT and not since else sheet.days[day].mark if sheet.days else ""
        line = Line(str(sheet.person.pk), sheet.person.name, _clock(period, since), mark, notes.get(mark, ""))
        lists[where].append(line)
    context = {
        "form": form,
        "day": day,
        "columns": list(zip((_("In"), _("Left"), _("Not come")), lists, strict=True)),
        "anybody": any(lists),
        "person_path": reverse("person", args=[0]).removesuffix("0"),
        "to_correct": period.settings.people_check_out
        and CheckIn.objects.incomplete(period.longest).exists(),
    }
    return render(request, "attendance/today.html", context)


def _whereabouts(period: Period, sheet: Sheet) -> tuple[int, datetime | None]:
    if not (stay := sheet.latest):
        return NOT_COME, None
    if stay.ended:
        return (LEFT, stay.ended) if stay.ended >= period.begins else (NOT_COME, None)
    came_today = stay.began is not None and stay.began >= period.begins
    if period.is_open(stay) if period.settings.people_check_out else came_today:
        return IN, stay.began
    return LEFT if came_today else NOT_COME, None


def _clock(period: Period, at: datetime | None) -> str:
    if not at:
        return ""
    clock = at.astimezone(period.zone).time().isoformat("minutes")
    days = (period.first - at.astimezone(period.zone).date()).days
    return (
        clock
        if days < 1
        else _("%s yesterday") % clock
        if days == 1
        else f"{at.astimezone(period.zone):%F %R}"
    )
