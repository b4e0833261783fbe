"""Adding a shift, changing it from a date, and changing one of its dates."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.forms import model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from attendance.pages.shift_forms import (
    WEEKLY,
    ChangeShiftForm,
    DayForm,
    MoveForm,
    NewShiftForm,
    SwapForm,
    repeat_of,
)
from attendance.schedules import changes
from attendance.schedules.models import Shift
from attendance.schedules.timetables import on_date
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.local_time import MINUTE, midnight
from core.web.forms import id_in, showing_refusals
from enrollment.people.filters import visible_people
from enrollment.people.models import Membership


@needs(Can.CHANGE_ATTENDANCE)
def add(request: AccountRequest) -> HttpResponse:
    initial: dict[str, Any] = {"repeat": WEEKLY, "weekdays": [1, 2, 3, 4, 5], "first": timezone.localdate()}
    if like := id_in(request.GET.get("like", "")):
        earlier = _shift(request, like)
        initial = model_to_dict(earlier, exclude=["name", "end"]) | {
            "repeat": repeat_of(earlier),
            "start": earlier.end,
        }
    initial |= {name: request.GET[name] for name in ("group", "person") if name in request.GET}
    form = NewShiftForm(request, request.POST or None, initial=initial)
    if form.is_valid():
        with showing_refusals(form):
            shift = changes.add(Shift(**form.shift_fields()), request.user)
            messages.success(request, _("Saved “%s”.") % shift.name)
            _explain_late_members(request, shift)
            if "another" in request.POST:
                return redirect(reverse("add-shift", query={"like": shift.pk}))
            return _to_week(shift, max(shift.first, timezone.localdate()))
    return render(request, "attendance/shift.html", {"form": form})


@needs(Can.CHANGE_ATTENDANCE)
def edit(request: AccountRequest, pk: int) -> HttpResponse:
    shift = _shift(request, pk)
    since = max(shift.first, changes.first_open_day(shift))
    form = ChangeShiftForm(shift, request.POST or None, initial={"first": since})
    with showing_refusals(form):
        if "delete" in request.POST:
            changes.delete(shift, request.user)
            return _to_week(shift, since)
        if "stop" in request.POST and "first" not in form.errors:
            changes.end(shift, form.cleaned_data["first"], request.user)
            messages.success(request, _("Ended. Its earlier marks stay."))
            return _to_week(shift, since)
        if form.is_valid():
            fields = form.shift_fields()
            changed = changes.edit(shift, fields, fields.pop("first"), request.user)
            messages.success(request, _("Saved. It applies from %s.") % changed.first)
            return _to_week(shift, max(changed.first, since))
    context = {"form": form, "shift": shift, "can_be_deleted": changes.can_be_deleted(shift)}
    return render(request, "attendance/shift.html", context | {"over": shift.last and shift.last < since})


@needs(Can.CHANGE_ATTENDANCE)
def one_date(request: AccountRequest, pk: int) -> HttpResponse:
    shift, people, sent = _shift(request, pk), visible_people(request), request.POST
    if not (which := DayForm(request.GET)).is_valid():
        return redirect("edit-shift", pk)
    if not shift.falls_on(day := which.cleaned_data["date"]):
        raise Http404
    start = on_date(shift, day, timezone.get_current_timezone()).start
    members = Membership.objects.during(start, start + MINUTE).filter(group=shift.group_id).values("person")
    expected = people.filter(pk=shift.person_id) if shift.person_id else people.filter(pk__in=members)
    initial = {"date": day, "start": shift.start, "end": shift.end, "person": shift.person_id}
    move = MoveForm(sent if "move" in sent else None, initial=initial, prefix="move")
    swap = SwapForm(expected, people, sent if "swap" in sent else None, initial=initial, prefix="swap")
    cancellations = shift.cancellations.filter(
        Q(person=None) | Q(person__in=people), date=day
    ).select_related("person")
    if "cancel" in sent:
        changes.cancel(shift, day, request.user)
    elif undone := id_in(sent.get("restore", "")):
        for cancellation in cancellations.filter(pk=undone):
            changes.restore(cancellation, request.user)
    elif move.is_valid():
        with showing_refusals(move):
            asked = move.cleaned_data
            changes.move(shift, day, asked["date"], asked["start"], asked["end"], request.user)
    elif swap.is_valid():
        with showing_refusals(swap):
            asked = swap.cleaned_data
            changes.swap(shift, day, asked["person"], asked["other"], asked["date"], request.user)
    if sent and not (move.errors or swap.errors):
        messages.success(request, _("Saved."))
        return _to_week(shift, day, everyone="swap" in sent)
    context = {"shift": shift, "day": day, "move": move, "swap": swap, "begun": start <= timezone.now()}
    context |= {"cancellations": cancellations, "cancelled": cancellations.filter(person=None).exists()}
    return render(request, "attendance/shift_date.html", context)


def _shift(request: AccountRequest, pk: int) -> Shift:
    return get_object_or_404(Shift.objects.visible_to(request.user), pk=pk)


def _to_week(shift: Shift, day: date, everyone: bool = False) -> HttpResponse:
    owner = {"group": shift.group_id} if shift.group_id else {"person": shift.person_id}
    return redirect(reverse("shifts", query={"week": day} | ({} if everyone else owner)))


def _explain_late_members(request: AccountRequest, shift: Shift) -> None:
    """Says why a shift that begins in the past has no marks for those who joined its group later."""
    if shift.group_id and shift.first < timezone.localdate():
        begins = midnight(shift.first, timezone.get_current_timezone())
        if count := Membership.objects.current().filter(group=shift.group_id, since__gt=begins).count():
            words = ngettext(
                "%d member joined after its first day, and has no marks before joining.",
                "%d members joined after its first day, and have no marks before joining.",
                count,
            )
            remedy = _("Under People > Groups > Members you can count them from an earlier date.")
            messages.warning(request, f"{words % count} {remedy}")
