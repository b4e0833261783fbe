"""The pages on which operators hand out links and decide requests."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from attendance.models import CheckIn
from attendance.my_hours import deciding, links
from attendance.my_hours.models import Request, RequestQuerySet
from attendance.reports import leave_year
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.local_time import DAY
from core.tokens import new_token
from core.web.errors import Refusal
from core.web.links import absolute_url, qr_code
from core.web.paging import paginate
from enrollment.people.filters import visible_people, visible_rows

REQUESTS_PER_PAGE = 20
DECIDED_SHOWN = 10
ENTRIES_SHOWN = 12


class DecisionForm(forms.Form):
    state = forms.ChoiceField(choices=[choice for choice in Request.State.choices if choice[0] != "open"])
    answer = forms.CharField(max_length=200, required=False)


def visible_requests(request: AccountRequest) -> RequestQuerySet:
    return visible_rows(request, Request.objects.all())


@needs(Can.CHANGE_ATTENDANCE)
def requests(request: AccountRequest) -> HttpResponse:
    theirs = visible_requests(request).in_full()
    page = paginate(request, theirs.open().order_by("pk"), REQUESTS_PER_PAGE)
    waiting = [
        (one, [], leave_year.of_person(one.person)) if one.kind else (one, _entries_near(one), [])
        for one in page.rows
    ]
    decided = theirs.exclude(decided_at=None).order_by("-decided_at")[:DECIDED_SHOWN]
    return render(request, "requests/list.html", {"page": page, "waiting": waiting, "decided": decided})


@needs(Can.CHANGE_ATTENDANCE)
@require_POST
def decide(request: AccountRequest, pk: int) -> HttpResponse:
    asked = get_object_or_404(visible_requests(request), pk=pk)
    if not (form := DecisionForm(request.POST)).is_valid():
        raise Refusal("invalid", _("Approve or decline, with an answer of up to 200 characters."))
    state = Request.State(form.cleaned_data["state"])
    try:
        deciding.decide(asked, state, form.cleaned_data["answer"], request.user)
    except Refusal as refusal:
        messages.error(request, refusal.detail)
    else:
        messages.success(request, _("Approved.") if state == Request.State.APPROVED else _("Declined."))
    return redirect("requests")


@needs(Can.CHANGE_PEOPLE)
@require_POST
def link(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    if "revoke" in request.POST:
        links.revoke(person, request.user)
        messages.success(request, _("Their link no longer works."))
        return redirect(person)
    links.replace(person, token := new_token(), request.user)
    url = absolute_url(request, links.path(token))
    return render(request, "requests/link.html", {"person": person, "url": url, "qr": qr_code(url)})


def _entries_near(asked: Request) -> list[CheckIn]:
    """Those of its dates, and the other half of a night."""
    entries, zone = asked.person.check_ins.valid(), timezone.get_current_timezone()
    near = entries.on_dates(asked.first, asked.last, zone)
    if asked.left:
        near |= entries.filter(at__range=(asked.left - DAY / 2, asked.left))
    if asked.arrived:
        near |= entries.filter(at__range=(asked.arrived, asked.arrived + DAY / 2))
    return list(near.in_order()[:ENTRIES_SHOWN])
