"""Closed dates and excused days."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import ngettext

from attendance.pages.days_off_forms import ClosureForm, DaysOffForm, ExcuseForm, HolidaysForm
from attendance.schedules import public_holidays
from attendance.schedules.models import Closure, Excuse
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.paging import paginate
from enrollment.people.filters import visible_people
from enrollment.people.models import Person


@needs(Can.CHANGE_ATTENDANCE)
def closed_dates(request: AccountRequest) -> HttpResponse:
    form = ClosureForm(request.POST or None)
    return _days_off(request, form, Closure.objects.select_related("group"), "closed dates")


@needs(Can.CHANGE_ATTENDANCE)
def holidays(request: AccountRequest) -> HttpResponse:
    form = HolidaysForm(request.POST or None, initial={"year": timezone.localdate().year})
    if not form.is_valid() or form.asks_for_region:
        return render(request, "attendance/holidays.html", {"form": form})
    asked = form.cleaned_data
    count = public_holidays.close(asked["country"], asked.get("region", ""), asked["year"])
    audit.record(request.user, audit.Action.CHANGED_SCHEDULE, detail=f"added {count} public holidays")
    messages.success(request, ngettext("Added %d closed date.", "Added %d closed dates.", count) % count)
    return redirect("closed-dates")


@needs(Can.CHANGE_ATTENDANCE)
def excused_days(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    form = ExcuseForm(request.POST or None, instance=Excuse(person=person))
    return _days_off(request, form, person.excuses.all(), "excused days", person)


def _days_off(
    request: AccountRequest, form: DaysOffForm, rows: Any, what: str, person: Person | None = None
) -> HttpResponse:
    unwanted = request.POST.get("remove", "")[:18]
    removing = unwanted.isdecimal()
    if not (removing or form.is_valid()):
        context = {"form": form, "person": person, "page": paginate(request, rows.order_by("-first", "-id"))}
        return render(request, "attendance/days_off.html", context)
    with transaction.atomic():
        changed = get_object_or_404(rows, pk=unwanted) if removing else form.save()
        if removing:
            changed.delete()
        detail = f"{'removed' if removing else 'added'} {what} {changed.first} to {changed.last}"
        audit.record(request.user, audit.Action.CHANGED_SCHEDULE, person.pk if person else None, detail)
    return redirect(request.path)
