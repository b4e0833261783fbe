"""Who is enrolling, and by which route. The same views serve both."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import View, needs, public
from core.accounts.permissions import Can
from core.web.errors import Refusal
from enrollment.models import Consent, Invitation
from enrollment.people import changes
from enrollment.people.filters import visible_people
from enrollment.people.models import Person


@dataclass(frozen=True)
class Visit:
    person: Person
    token: str | None = None  # of their link; None at an operator's computer

    @classmethod
    def by_link(cls, token: str) -> "Visit":
        invitation = Invitation.find(token)
        if invitation is None or not invitation.person.is_active:
            detail = _(
                "This link has been used or has expired. If you still need to enroll, ask for a new one."
            )
            raise Refusal("link_spent", detail, 404)
        return cls(invitation.person, token)

    @classmethod
    def at_desk(cls, request: HttpRequest, pk: int) -> "Visit":
        person = get_object_or_404(visible_people(request), pk=pk)
        changes.require_active(person)
        return cls(person)

    @property
    def route(self) -> Consent.Route:
        return Consent.Route.LINK if self.token else Consent.Route.OPERATOR

    def url(self, name: str = "enroll", *arguments: str) -> str:
        if self.token:
            return reverse(f"{name}-by-link", args=[self.token, *arguments])
        return reverse(name, args=[self.person.pk, *arguments])


VisitView = Callable[[HttpRequest, Visit], HttpResponseBase]


def by_link(view: VisitView) -> View:
    return public(wraps(view)(lambda request, token: view(request, Visit.by_link(token))))


def at_desk(view: VisitView) -> View:
    return needs(Can.CHANGE_PEOPLE)(
        wraps(view)(lambda request, pk: view(request, Visit.at_desk(request, pk)))
    )
