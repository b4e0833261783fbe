"""A week of shifts, for each group and for each person who has their own."""

from collections import defaultdict
from datetime import date
from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import Place
from attendance.pages.filters import PlaceChoice
from attendance.schedules.models import Cancellation, Shift, ShiftQuerySet
from attendance.schedules.rota import Rota
from core.accounts.access import needs
from core.accounts.permissions import Can
from core.local_time import DAY, PLAUSIBLE_DATES, dates, midnight, monday_of
from core.web.forms import DateInput
from core.web.paging import paginate
from enrollment.people.filters import PeopleFilter
from enrollment.people.models import Membership

OWNERS_PER_PAGE = 10


class WeekForm(PlaceChoice):
    week = forms.DateField(label=_("Week of"), required=False, widget=DateInput, validators=PLAUSIBLE_DATES)


class WeekFilter(PeopleFilter):
    q = None  # type: ignore[assignment]

    class Meta:
        form = WeekForm


@needs(Can.SEE_ATTENDANCE)
def week(request: HttpRequest) -> HttpResponse:
    filters = WeekFilter(request.GET, request=request)
    monday = monday_of(filters.asked.get("week") or timezone.localdate())
    rota = Rota(monday, monday + 6 * DAY, timezone.get_current_timezone())
    shifts = _asked_for(filters, rota)
    in_week = shifts.between(rota.first, rota.last)
    order = ("person__search_text", "group__name")
    owners = in_week.values_list("group", "person", *order).distinct()
    page = paginate(request, sorted(owners, key=lambda row: (row[2] or "", row[3] or "")), OWNERS_PER_PAGE)
    groups, people = ([row[column] for row in page.rows] for column in (0, 1))
    shown = in_week.filter(Q(group__in=groups) | Q(person__in=people)).select_related(
        "group", "person", "place"
    )
    weeks = _weeks(list(shown), rota)
    context = {
        "form": filters.form,
        "group": filters.asked.get("group"),
        "person": filters.asked.get("person"),
        "monday": monday,
        "today": timezone.localdate(),
        "neighbours": [(monday + 7 * DAY * step).isoformat() for step in (-1, 1)],
        "page": page,
        "weeks": [weeks[row[:2]] for row in page.rows],
        "several_places": bool(Place.several()),
    }
    if context["group"] or context["person"]:
        to_come = shifts.filter(instead_of=None).exclude(last__lt=timezone.localdate())
        context["shifts"] = to_come.order_by("first", "start", "name")
    return render(request, "attendance/week.html", context)


def _asked_for(filters: WeekFilter, rota: Rota) -> ShiftQuerySet:
    asked, begins = filters.asked, midnight(rota.first, rota.zone)
    shifts = Shift.objects.visible_to(filters.request.user).filter(Q(person=None) | Q(person__in=filters.qs))
    shifts = shifts.exclude(group__archived_at__lt=begins)
    if group := asked.get("group"):
        shifts = shifts.filter(Q(group=group) | Q(group=None))
    if person := asked.get("person"):
        own = Membership.objects.during(begins, begins + 7 * DAY).filter(person=person)
        shifts = shifts.filter(Q(group__in=own.values("group")) | Q(group=None))
    return shifts.filter(place=asked["place"]) if asked.get("place") else shifts


def _weeks(shifts: list[Shift], rota: Rota) -> dict[Any, tuple[Any, list[tuple[date, list[Any]]]]]:
    """By (group's id, person's id): that group or person, and each day's (shift, note, struck out)."""
    changes = Cancellation.objects.filter(date__range=(rota.first, rota.last))
    swapped = set(changes.exclude(person=None).values_list("shift", "date"))
    moved = set(changes.filter(person=None).exclude(replacements=None).values_list("shift", "date"))
    planned = defaultdict(list)
    note: object
    for one in sorted((one for shift in shifts for one in rota.planned(shift)), key=lambda one: one.start):
        key, off = (one.shift.pk, one.date), rota.is_closed(one) or rota.is_cancelled(one)
        if off:
            note = _("Closed") if rota.is_closed(one) else _("Moved") if key in moved else _("Cancelled")
        else:
            note = _("Swapped") if key in swapped else _("This date only") if one.shift.instead_of_id else ""
        given_away = bool(one.shift.person_id) and key in swapped
        planned[one.shift.group_id, one.shift.person_id, one.date].append(
            (one.shift, note, off or given_away)
        )
    days, owners = (
        dates(rota.first, rota.last),
        {(s.group_id, s.person_id): s.group or s.person for s in shifts},
    )
    return {ids: (owner, [(day, planned[*ids, day]) for day in days]) for ids, owner in owners.items()}
