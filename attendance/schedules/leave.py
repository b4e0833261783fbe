"""Giving and removing leave and excused days."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from attendance.schedules.models import Excuse, Part
from core.accounts import audit
from core.web.errors import Refusal
from enrollment.people.models import Person


@transaction.atomic
def give(excuse: Excuse, actor: object) -> None:
    Person.objects.require(excuse.person_id)
    check(excuse)
    excuse.save()
    _audit(actor, "added", excuse)


@transaction.atomic
def remove(excuse: Excuse, actor: object) -> None:
    excuse.delete()
    _audit(actor, "removed", excuse)


def check(new: Excuse) -> None:
    """Refuses leave that overlaps other leave, and excused days that would change nothing."""
    theirs, whole_day = Excuse.objects.filter(person=new.person_id), Q(part=Part.WHOLE, shift=None)
    same_time = whole_day | Q(part=new.part, shift=new.shift)
    if new.kind is None:
        clashes = theirs.filter(same_time, first__lte=new.first, last__gte=new.last)
    else:
        clashes = theirs.between(new.first, new.last).exclude(kind=None)
        clashes = clashes.filter(same_time) if new.shift or new.part != Part.WHOLE else clashes
    if clashes.exists():
        raise Refusal("already_excused", _("Some of this time is already on the list of leave."), 409)


def _audit(actor: object, what: str, excuse: Excuse) -> None:
    """Without the kind: the audit outlives an erasure, and sickness is health data."""
    detail = f"{what} {'leave' if excuse.kind_id else 'excused days'} {excuse.first} to {excuse.last}"
    audit.record(actor, audit.Action.CHANGED_SCHEDULE, excuse.person_id, detail)
