"""Changing places, from a page or the API."""

from django.db import transaction
from django.utils.translation import gettext as _

from attendance.models import CheckIn, Place
from core.accounts import audit
from core.web.errors import Refusal
from core.web.names import save_as


@transaction.atomic
def save(place: Place, name: str, actor: object) -> Place:
    save_as(place, name, _("Another place has this name."))
    audit.record(actor, audit.Action.CHANGED_SCHEDULE, detail=f"saved place {place.pk}")
    return place


@transaction.atomic
def delete(place: Place, actor: object) -> None:
    if CheckIn.objects.filter(place=place).exists() or place.shifts.exists():
        raise Refusal("in_use", _("This place has check-ins or shifts, so it can only be renamed."), 409)
    audit.record(actor, audit.Action.CHANGED_SCHEDULE, detail=f"deleted place {place.pk}")
    place.delete()
