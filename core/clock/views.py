"""The page on which an administrator confirms the date after a jump."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.clock import trust
from core.clock.models import ClockState
from core.jobs.queue import schedule_all


@needs(Can.MANAGE_SETTINGS)
def clock(request: AccountRequest) -> HttpResponse:
    today = timezone.localdate().isoformat()
    # The form holds the date that was shown, in case the clock has jumped again.
    if request.POST.get("date") == today:
        with transaction.atomic():
            trust.confirm()
            audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail=f"confirmed the date {today}")
            schedule_all()
        messages.success(request, _("The date is confirmed."))
        return redirect("clock")
    context = {
        "today": today,
        "jumped": trust.has_jumped(),
        "state": ClockState.load(),
        "days": trust.HOLD.days,
    }
    return render(request, "settings/clock.html", context)
