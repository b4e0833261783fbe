"""Changing groups, from a page or the API."""

from django.db import transaction
from django.utils.translation import gettext as _

from core.accounts import audit
from core.api.errors import refusing_duplicates
from core.web.errors import Refusal
from enrollment.people.models import Group


def save(group: Group, name: str, actor: object) -> Group:
    taken = Refusal("duplicate_name", _("Another group has this name."), 409)
    with refusing_duplicates(taken):
        if Group.find(name) not in (None, group):
            raise taken
        group.name = name
        group.save()
        audit.record(actor, audit.Action.CHANGED_GROUP, detail=f"saved group {group.pk}")
    return group


@transaction.atomic
def delete(group: Group, actor: object) -> None:
    audit.record(actor, audit.Action.CHANGED_GROUP, detail=f"deleted group {group.pk}")
    group.delete()
