"""The roll call's page, which holds no names, and the call through which its script gets and ticks them."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from attendance import roll_call
from attendance.models import Place
from core.accounts.access import needs
from core.accounts.permissions import Can
from core.web.errors import Refusal
from enrollment.people.filters import visible_people

MILLISECOND = timedelta(milliseconds=1)


@needs(Can.SEE_ATTENDANCE)
def page(request: HttpRequest) -> HttpResponse:
    context = {"places": Place.several(), "tick_lasts": str(roll_call.TICK_LASTS // MILLISECOND)}
    return render(request, "attendance/roll_call.html", context)


@needs(Can.SEE_ATTENDANCE)
@require_POST
def ticks(request: HttpRequest) -> HttpResponse:
    """Each `safe` or `unsafe` is `ID:AGE`. Times are milliseconds from now: a phone's clock may be off."""
    people, now = visible_people(request), timezone.now()
    try:
        sent = {
            int(pk): (word == "safe", now - abs(int(age)) * MILLISECOND)
            for word in ("safe", "unsafe")
            for pk, age in (tick.split(":") for tick in request.POST.getlist(word))
        }
    except ValueError as error:
        raise Refusal("invalid", _("A tick could not be read.")) from error
    if sent:
        roll_call.tick({pk: sent[pk] for pk in people.values_list("pk", flat=True) if pk in sent})
    listed = [
        {"id": pk, "name": name, "place": place, "safe_for": (until - now) // MILLISECOND if until else 0}
        for pk, name, place, until in roll_call.lines(people, timezone.get_current_timezone())
    ]
    return JsonResponse({"people": listed})
