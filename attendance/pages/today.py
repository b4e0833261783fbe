"""Who is in, who is missing, who is due later and who has left."""

from collections import defaultdict
from datetime import date, datetime, tzinfo
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.models import Place
from attendance.pages.cells import many_cells
from attendance.pages.filters import PlaceChoice
from attendance.reports.presence import NO_CHECK_OUT, Where, positions
from attendance.schedules.models import Status
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from enrollment.people.filters import PeopleFilter


class TodayFilter(PeopleFilter):
    class Meta:
        form = PlaceChoice


@needs(Can.SEE_ATTENDANCE)
def today(request: AccountRequest) -> HttpResponse:
    filters, day, zone = (
        TodayFilter(request.GET, request=request),
        timezone.localdate(),
        timezone.get_current_timezone(),
    )
    people, only_at = list(filters.qs), filters.asked.get("place")
    places: dict[int | None, str] = {place.pk: place.name for place in Place.several()}
    lists: dict[Where, dict[int | None, list[Any]]] = {where: defaultdict(list) for where in Where}
    for person, (where, at, place, note) in positions(people, zone, filters.asked.get("group")):
        # Someone at no known place may be at this one.
        if not only_at or place == only_at.pk or (place is None and where != Where.NOT_COME):
            lists[where][place if places else None].append(
                (person.pk, person.name, person.enrolled_at, note, _clock(at, day, zone))
            )
    titles = (
        pgettext("people who are here", "In"),
        _("Missing now"),
        _("Due later"),
        _("Left"),
        _("Not come"),
    )
    notes = {one.value: str(one.label) for one in Status if one not in (Status.PRESENT, Status.EXPECTED)}
    shared: dict[str, Any] = {
        "notes": notes | {NO_CHECK_OUT: _("No check-out")},
        "path": reverse("person", args=[0])[:-1],
    }
    shared["faces"] = request.user.can[Can.SEE_FACES]
    columns = []
    for (where, own), title in zip(lists.items(), titles, strict=True):
        if own or where not in (Where.MISSING, Where.DUE):
            headings = {**places, None: _("No known place") if len(own) > 1 else ""}
            parts = [(heading, own[place]) for place, heading in headings.items() if place in own]
            columns.append(
                (title, sum(map(len, own.values())), many_cells("today.html", parts=parts, **shared))
            )
    context = {
        "form": filters.form,
        "day": day,
        "columns": columns,
        "anybody": any(lists.values()),
    }
    return render(request, "attendance/today.html", context)


def _clock(at: datetime | None, today: date, zone: tzinfo) -> str:
    if not at:
        return ""
    local = at.astimezone(zone)
    clock, days_ago = local.time().isoformat("minutes"), (today - local.date()).days
    if days_ago < 1:
        return clock
    return _("%s yesterday") % clock if days_ago == 1 else date_format(local, "SHORT_DATETIME_FORMAT")
