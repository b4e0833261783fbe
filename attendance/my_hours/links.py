"""A person's private link. They have one at most."""

from django.db import transaction
from django.urls import reverse

from attendance.my_hours.models import HoursLink
from core.accounts import audit
from core.tokens import digest
from enrollment.people.models import Person


def path(token: str) -> str:
    return reverse("my-hours", args=[token])


@transaction.atomic
def replace(person: Person, token: str, actor: object) -> None:
    Person.objects.require(person.pk)
    HoursLink.objects.filter(person=person).delete()
    HoursLink.objects.create(person=person, token_hash=digest(token))
    audit.record(actor, audit.Action.CHANGED_PERSON, person.pk, "made a My hours link")


@transaction.atomic
def revoke(person: Person, actor: object) -> None:
    if HoursLink.objects.filter(person=person).delete()[0]:
        audit.record(actor, audit.Action.CHANGED_PERSON, person.pk, "revoked the My hours link")


def holder(token: str) -> Person | None:
    """The person whose link this is. None if it is unknown, or while they are deactivated."""
    link = HoursLink.find(token)
    return link.person if link and link.person.is_active else None
