"""How an enrollment went.

The page outlives the enrollment link, so it is opened by a receipt: the token of the withdrawal link that was
made with the upload. It shows no face, and never whom a face was found to match.
"""

from typing import Any

from django.db.models import Subquery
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
from enrollment.models import Capture, Invitation, WithdrawalLink
from enrollment.people.filters import visible_people
from enrollment.people.models import Person

PENDING, ACCEPTED, REJECTED = Capture.Status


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
    waiting = visible_people(request).with_status(Person.Status.NOT_ENROLLED).exclude(pk=pk)
    following = waiting.filter(search_text__gte=link.person.search_text).first() or waiting.first()
    return _show(request, link, receipt, again=Visit(link.person).url(), at_desk=True, following=following)


def _find(receipt: str) -> WithdrawalLink:
    if link := WithdrawalLink.find(receipt):
        return link
    raise Http404


def _show(request: HttpRequest, link: WithdrawalLink, receipt: str, **context: Any) -> HttpResponse:
    since = link.person.captures.filter(created_at__gte=link.created_at).order_by("created_at")
    batch = list(since.filter(created_at=Subquery(since.values("created_at")[:1])).order_by("id"))
    accepted = [capture for capture in batch if capture.status == ACCEPTED]
    withdrawal = absolute_url(request, reverse("withdraw", args=[receipt]))
    context |= {
        "person": link.person,
        "state": _state(link.person, batch),
        "total": len(batch),
        "checked": sum(capture.status != PENDING or capture.yaw is not None for capture in batch),
        "poses": len({capture.pose for capture in accepted}),
        "rejections": [
            (_("Photo %d") % number if capture.pose is None else pose_name(capture.pose), capture.reason)
            for number, capture in enumerate(batch, 1)
            if capture.status == REJECTED
        ],
        "withdrawal": withdrawal,
    }
    if accepted:
        context["qr"] = qr_code(withdrawal)
    return render(request, "guided/result.html", context)


def _state(person: Person, batch: list[Capture]) -> str:
    if any(capture.status == PENDING for capture in batch):
        return "busy"
    accepted = [capture for capture in batch if capture.status == ACCEPTED]
    if not accepted:
        return "failed"
    if person.held_for_id:
        return "held"
    return "done" if all(capture.live for capture in accepted) else "busy"
