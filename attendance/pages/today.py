"""Who is in, who has left and who has not come."""

from datetime import datetime
from html import escape

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from attendance.models import CheckIn
from attendance.reports.timesheets import Mark, Period, Sheet
from core.accounts.access import needs
from core.accounts.permissions import Can
from enrollment.people.filters import PeopleFilter

IN, LEFT, NOT_COME = range(3)
NO_CHECK_OUT = "incomplete"


@needs(Can.SEE_ATTENDANCE)
def today(request: HttpRequest) -> HttpResponse:
    filters, day = PeopleFilter(request.GET, request=request), timezone.localdate()
    people = filters.qs.only("name", "created_at", "deactivated_at")
    period = Period(day, day, timezone.get_current_timezone(), filters.asked.get("group"))
    titles, badges = (_("In"), _("Left"), _("Not come")), _badges()
    person_path = reverse("person", args=[0]).removesuffix("0")
    lists: list[list[str]] = [[], [], []]
    for sheet in period.sheets(list(people)):
        where, since = _whereabouts(period, sheet)
        if where == NOT_COME and not sheet.person.is_active:
            continue
        mark = NO_CHECK_OUT if where == LEFT and not since else sheet.days[day].mark if sheet.days else ""
        # Not in the template, which would take longer over thousands of lines than all the rest.
        lists[where].append(
            f'<li><a href="{person_path}{sheet.person.pk}"><bdi>{escape(sheet.person.name)}</bdi></a>'
            f'{badges.get(mark, "")}<span class="time">{escape(_clock(period, since))}</span></li>'
        )
    context = {
        "form": filters.form,
        "day": day,
        "columns": [
            (title, len(own), mark_safe("".join(own))) for title, own in zip(titles, lists, strict=True)
        ],
        "anybody": any(lists),
        "to_correct": period.settings.people_check_out
        and CheckIn.objects.incomplete(period.longest).exists(),
    }
    return render(request, "attendance/today.html", context)


def _badges() -> dict[str, str]:
    notes = {mark.value: str(mark.label) for mark in Mark if mark != Mark.PRESENT}
    notes[NO_CHECK_OUT] = _("No check-out")
    return {mark: f'<span class="badge {mark}">{escape(note)}</span>' for mark, note in notes.items()}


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
    local = at.astimezone(period.zone)
    clock, days_ago = local.time().isoformat("minutes"), (period.first - local.date()).days
    if days_ago < 1:
        return clock
    return _("%s yesterday") % clock if days_ago == 1 else f"{local.date()} {clock}"
