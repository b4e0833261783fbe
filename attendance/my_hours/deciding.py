"""Approving and declining a request. It is decided once, and an approval is carried out with it."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import check_ins
from attendance.models import Direction
from attendance.my_hours.models import Request
from attendance.schedules import leave
from core.accounts import audit
from core.web.errors import Refusal
from enrollment.people.models import Person


@transaction.atomic
def decide(asked: Request, state: Request.State, answer: str, actor: object) -> None:
    Person.objects.require(asked.person_id)
    row = Request.objects.filter(pk=asked.pk, person=asked.person_id)
    decision = {
        "state": state,
        "answer": answer,
        "decided_by": audit.name_of(actor),
        "decided_at": timezone.now(),
    }
    if not row.open().update(**decision):
        raise Refusal("already_decided", _why_not_open(row.first()), 409)
    audit.record(actor, audit.Action.DECIDED_REQUEST, asked.person_id, f"{state} {asked}")
    if state != Request.State.APPROVED:
        return
    if asked.kind:
        leave.give(asked.as_leave(), actor)
    else:
        _correct(asked, actor)


def _correct(asked: Request, actor: object) -> None:
    reason = _("Their own request: %(note)s") % {"note": asked.note}
    times = [(way, at) for way, at in ((Direction.IN, asked.arrived), (Direction.OUT, asked.left)) if at]
    if entry := asked.entry:
        entry.refresh_from_db()
        if entry.voided_at:
            raise check_ins.already_changed()
        if times:
            # The time in the entry's own direction replaces it, and any other is added.
            times.sort(key=lambda time: time[0] != entry.direction)
            check_ins.correct(entry, *times.pop(0), reason, actor)
        else:
            check_ins.void(entry, reason, actor)
    for way, at in times:
        check_ins.add(asked.person, way, at, reason, actor)


def _why_not_open(asked: Request | None) -> str:
    if asked is None:
        return _("This request has been withdrawn.")
    if asked.state == Request.State.APPROVED:
        return _("%(name)s has already approved this request.") % {"name": asked.decided_by}
    return _("%(name)s has already declined this request.") % {"name": asked.decided_by}
