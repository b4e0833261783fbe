"""Who gets which message."""

from django.db.models import QuerySet

from core.accounts.permissions import GRANTS, Can
from core.clock.deadlines import recent
from enrollment.models import Invitation
from enrollment.people.models import PersonQuerySet
from integrations.mail.models import AlertAddress, Mail

ALERTED_ROLES = [role for role, granted in GRANTS.items() if Can.MANAGE_SETTINGS in granted]


def eligible(people: PersonQuerySet, kind: str) -> PersonQuerySet:
    """Those who can use this kind of link."""
    return people.to_enroll() if kind == Mail.Kind.ENROLLMENT else people.active()


def without_link(people: PersonQuerySet, kind: str) -> PersonQuerySet:
    if kind == Mail.Kind.HOURS:
        return people.filter(hours_link=None)
    valid = Invitation.objects.filter(created_at__range=recent(Invitation.lifetime))
    return people.exclude(pk__in=valid.values("person"))


def administrators() -> QuerySet[AlertAddress]:
    return AlertAddress.objects.filter(account__role__in=ALERTED_ROLES)
