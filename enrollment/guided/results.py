"""How an enrollment went.

The page outlives the enrollment link, so it is opened by a receipt: the token of the withdrawal link that was
made with the upload. It shows no face but its own strays, and never whom a face was found to match.
"""

from base64 import b64encode
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from core.accounts.access import needs, public
from core.accounts.permissions import Can
from core.web.links import absolute_url, qr_code
from enrollment.guided.visits import Visit
from enrollment.guided.words import pose_name
from enrollment.models import ACCEPTED_STATES, BUSY_STATES, Capture, Invitation, State, WithdrawalLink
from enrollment.people.filters import visible_people
from enrollment.people.models import Person


@public
@require_safe
def by_link(request: HttpRequest, token: str, receipt: str) -> HttpResponse:
    link = _find(receipt)
    again = Invitation.find(token) and Visit(link.person, token).url()
    return _show(request, link, receipt, again=again)


@needs(Can.CHANGE_PEOPLE)
@require_safe
def at_desk(request: HttpRequest, pk: int, receipt: str) -> HttpResponse:
    link = _find(receipt)
    if link.person_id != pk or not visible_people(request).filter(pk=pk).exists():
        raise Http404
    waiting = visible_people(request).to_enroll().exclude(pk=pk)
    following = waiting.filter(search_text__gte=link.person.search_text).first() or waiting.first()
    return _show(request, link, receipt, again=Visit(link.person).url(), at_desk=True, following=following)


def _find(receipt: str) -> WithdrawalLink:
    if link := WithdrawalLink.find(receipt):
        return link
    raise Http404


def _show(request: HttpRequest, link: WithdrawalLink, receipt: str, **context: Any) -> HttpResponse:
    person, batch = link.person, list(Capture.objects.filter(batch__receipt=link))
    state = _state(person, {capture.state for capture in batch})
    withdrawal = absolute_url(request, reverse("withdraw", args=[receipt]))
    context |= {
        "person": person,
        "state": state,
        "total": len(batch),
        "checked": sum(capture.state != State.UPLOADED for capture in batch),
        "poses": len(set(person.captures.filter(state__in=ACCEPTED_STATES).values_list("pose"))),
        "rejections": [
            (_title(capture, number), capture.reason, state != "busy" and _picture(capture))
            for number, capture in enumerate(batch, 1)
            if capture.problem
        ],
        "withdrawal": withdrawal,
    }
    if state not in ("busy", "failed"):
        context["qr"] = qr_code(withdrawal)
    return render(request, "guided/result.html", context)


def _state(person: Person, states: set[str]) -> str:
    if not states.isdisjoint(BUSY_STATES):
        return "busy"
    if State.HELD in states:
        return "held"
    if State.LIVE in states or (not states and person.enrolled_at):  # later captures took their place
        return "done"
    return "unmatched" if State.STRAY in states else "failed"


def _title(capture: Capture, number: int) -> str:
    return capture.file_name or (_("Photo %d") % number if capture.pose is None else pose_name(capture.pose))


def _picture(capture: Capture) -> str | None:
    """A stray's crop as a data URL. Someone who enrolls by link has no login with which to fetch an image."""
    crop = Capture.objects.filter(pk=capture.pk, state=State.STRAY).values_list("crop", flat=True).first()
    return f"data:image/jpeg;base64,{b64encode(crop).decode()}" if crop else None
