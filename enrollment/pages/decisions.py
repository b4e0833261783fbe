"""What an operator decides on a person's page: a face that is held, and strays."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from enrollment import captures, strays
from enrollment.models import Capture, State
from enrollment.people import changes
from enrollment.people.filters import visible_people
from enrollment.people.models import Person


def to_decide(request: AccountRequest, person: Person, own: list[Capture]) -> dict[str, Any]:
    """For `people/held.html` and `people/strays.html`."""
    live = [capture for capture in own if capture.live]
    context: dict[str, Any] = {
        "strays": [capture for capture in own if capture.state == State.STRAY],
        "live": live,
        "portrait": _most_frontal(live),
    }
    if other := _visible_match(request, person):
        context |= {
            "other": other,
            "held": _most_frontal(capture for capture in own if capture.state == State.HELD),
            "match": _most_frontal(other.captures.filter(state=State.LIVE)),
            "has_another_face": changes.has_another_face(person, other),
            "losses": changes.lost_in_merge(person, other),
        }
    return context


def _visible_match(request: AccountRequest, person: Person) -> Person | None:
    return visible_people(request).filter(pk=person.held_for_id).first() if person.held_for_id else None


def _most_frontal(found: Iterable[Capture]) -> Capture | None:
    return min(found, key=lambda capture: abs(capture.yaw or 0), default=None)


@needs(Can.CHANGE_PEOPLE)
@require_POST
def decide_held(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    other = _visible_match(request, person)
    # The form says which match it showed. If the match has changed since, nothing is done.
    if not person.held_for_id or request.POST.get("other") != str(other.pk if other else ""):
        return redirect(person)
    if not other and "discard" not in request.POST:
        raise PermissionDenied
    if other and "merge" in request.POST:
        changes.merge(person, other, request.user)
        messages.success(request, _("The two are now one person."))
        return redirect(other)
    if "confirm" in request.POST:
        changes.confirm_held(person, request.user)
    else:
        captures.discard_held(person, request.user)
    return redirect(person)


@needs(Can.CHANGE_PEOPLE)
@require_POST
def decide_strays(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    # The form lists the strays that it showed. Any that arrived later are left undecided.
    waiting = list(person.captures.filter(state=State.STRAY).values_list("pk", flat=True))
    shown, ticked = (
        [i for i in waiting if str(i) in request.POST.getlist(name)] for name in ("shown", "theirs")
    )
    if "discard" in request.POST:
        strays.decide(person, shown, [], request.user, replace=False)
    elif ticked:
        strays.decide(person, shown, ticked, request.user, replace="replace" in request.POST)
    elif shown:
        messages.error(request, _("Tick the photos that show this person."))
    return redirect(person)
