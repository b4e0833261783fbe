"""Settings, expected days, closed dates and excused days."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _

from attendance.models import AttendanceSettings, Closure, Excuse
from attendance.pages.schedule_forms import ClosureForm, DaysOffForm, ExcuseForm, ScheduleForm, SettingsForm
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.paging import paginate
from enrollment.people.filters import visible_people
from enrollment.people.models import Group, Person


@needs(Can.MANAGE_SETTINGS)
def settings(request: AccountRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None, instance=AttendanceSettings.load())
    if form.is_valid():
        AttendanceSettings.change(**form.cleaned_data)
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail="attendance")
        messages.success(request, _("Saved."))
        return redirect("attendance-settings")
    return render(request, "attendance/settings.html", {"form": form})


@needs(Can.CHANGE_ATTENDANCE)
def group_schedule(request: AccountRequest, pk: int) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    versions = list(group.schedules.order_by("-since"))
    initial: dict[str, Any] = {"since": timezone.localdate(), "weekdays": [0, 1, 2, 3, 4]}
    if versions:
        initial |= {name: getattr(versions[0], name) for name in ("weekdays", "start", "grace_minutes")}
    form = ScheduleForm(request.POST or None, initial=initial)
    if form.is_valid():
        with transaction.atomic():
            group.schedules.filter(since__gte=form.cleaned_data["since"]).delete()
            group.schedules.create(**form.cleaned_data)
            audit.record(request.user, audit.Action.CHANGED_SCHEDULE, detail=f"group {pk}")
        messages.success(request, _("Saved."))
        return redirect("group-schedule", pk)
    rows = [(version, [WEEKDAYS_ABBR[day] for day in version.weekdays]) for version in versions]
    return render(request, "attendance/schedule.html", {"group": group, "form": form, "rows": rows})


@needs(Can.CHANGE_ATTENDANCE)
def closed_dates(request: AccountRequest) -> HttpResponse:
    form = ClosureForm(request.POST or None)
    return _days_off(request, form, Closure.objects.select_related("group"), "closed dates")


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
