"""Changing groups, from a page or the API. A caller who is limited to groups cannot."""

from contextlib import suppress

from django.db import transaction
from django.db.models import ProtectedError
from django.utils import timezone
from django.utils.translation import gettext as _

from core.accounts import audit
from core.accounts.limits import require_unlimited
from core.local_time import DAY
from core.web.names import save_as
from enrollment.people import memberships
from enrollment.people.models import Group


@transaction.atomic
def save(group: Group, name: str, actor: object) -> Group:
    require_unlimited(actor)
    save_as(group, name, _("Another group has this name."))
    audit.record(actor, audit.Action.CHANGED_GROUP, detail=f"saved group {group.pk}")
    return group


@transaction.atomic
def remove(group: Group, actor: object) -> None:
    """Delete the group, or archive it if it has shifts, pay rules or someone who joined over a day ago."""
    require_unlimited(actor)
    now, pk = timezone.now(), group.pk
    if not group.memberships.filter(since__lt=now - DAY).exists():
        with suppress(ProtectedError):
            group.delete()
            audit.record(actor, audit.Action.CHANGED_GROUP, detail=f"deleted group {pk}")
            return
    memberships.leave(group.memberships.values_list("person", "group"), now)
    Group.objects.filter(pk=pk).update(archived_at=now)
    audit.record(actor, audit.Action.CHANGED_GROUP, detail=f"archived group {pk}")


def restore(group: Group, actor: object) -> None:
    """Bring an archived group back. It has no members at first."""
    group.archived_at = None
    save(group, group.name, actor)
