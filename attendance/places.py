"""Changing places, from a page or the API."""

from django.db import transaction
from django.utils.translation import gettext as _

from attendance.models import CheckIn, Place
from core.accounts import audit
from core.api.errors import refusing_duplicates
from core.web.errors import Refusal


def save(place: Place, name: str, actor: object) -> Place:
    taken = Refusal("duplicate_name", _("Another place has this name."), 409)
    with refusing_duplicates(taken):
        if Place.find(name) not in (None, place):
            raise taken
        place.name = name
        place.save()
        audit.record(actor, audit.Action.CHANGED_SCHEDULE, detail=f"saved place {place.pk}")
    return place


@transaction.atomic
def delete(place: Place, actor: object) -> None:
    if CheckIn.objects.filter(place=place).exists() or place.shifts.exists():
        raise Refusal("in_use", _("This place has check-ins or shifts, so it can only be renamed."), 409)
    audit.record(actor, audit.Action.CHANGED_SCHEDULE, detail=f"deleted place {place.pk}")
    place.delete()
