"""Sending a request."""

from django.db import transaction
from django.utils.translation import gettext as _

from attendance.my_hours.models import Request
from attendance.schedules import leave
from core.web.errors import Refusal
from enrollment.people.models import Person

MOST_OPEN = 30
SUBJECT = ("first", "last", "kind", "part", "shift", "entry", "arrived", "left")


@transaction.atomic
def ask(new: Request) -> None:
    """Stores the request, unless the same one is already waiting for an answer."""
    waiting = Person.objects.require(new.person_id).requests.open()
    if waiting.filter(**{name: getattr(new, name) for name in SUBJECT}).exists():
        return
    if waiting.count() >= MOST_OPEN:
        raise Refusal("too_many", _("You have too many requests that wait for an answer."), 409)
    if new.kind:
        leave.check(new.as_leave())
    new.save()
