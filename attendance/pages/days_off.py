"""Closed dates and public holidays."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import ngettext

from attendance.pages.days_off_forms import ClosureForm, HolidaysForm
from attendance.schedules import public_holidays
from attendance.schedules.models import Closure
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.forms import id_in
from core.web.paging import paginate
from enrollment.people.filters import visible_groups_with_archived


@needs(Can.CHANGE_ATTENDANCE)
def closed_dates(request: AccountRequest) -> HttpResponse:
    form, whole_site = ClosureForm(request), request.user.can[Can.RUN_WHOLE_SITE]
    of_groups = Q(group__in=visible_groups_with_archived(request))
    rows = Closure.objects.filter(Q(group=None) | of_groups).select_related("group")
    unwanted = id_in(request.POST.get("remove", ""))
    removing = unwanted is not None
    if not (removing or form.is_valid()):
        context = {"form": form, "page": paginate(request, rows.order_by("-first", "-id"))}
        return render(request, "attendance/days_off.html", context)
    with transaction.atomic():
        theirs = rows if whole_site else rows.filter(of_groups)
        changed = get_object_or_404(theirs, pk=unwanted) if removing else form.save()
        if removing:
            changed.delete()
        detail = f"{'removed' if removing else 'added'} closed dates {changed.first} to {changed.last}"
        audit.record(request.user, audit.Action.CHANGED_SCHEDULE, detail=detail)
    return redirect(request.path)


@needs(Can.RUN_WHOLE_SITE)
def holidays(request: AccountRequest) -> HttpResponse:
    form = HolidaysForm(request.POST or None, initial={"year": timezone.localdate().year})
    if not form.is_valid() or form.asks_for_region:
        return render(request, "attendance/holidays.html", {"form": form})
    asked = form.cleaned_data
    count = public_holidays.close(asked["country"], asked.get("region", ""), asked["year"])
    audit.record(request.user, audit.Action.CHANGED_SCHEDULE, detail=f"added {count} public holidays")
    messages.success(request, ngettext("Added %d closed date.", "Added %d closed dates.", count) % count)
    return redirect("closed-dates")
