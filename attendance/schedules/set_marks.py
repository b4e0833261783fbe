"""An operator's own mark for one person at one shift."""

from django.db import transaction
from django.utils import timezone

from attendance.schedules.models import SetMark
from attendance.schedules.timetables import Occurrence
from core.accounts import audit
from enrollment.people.models import Person


@transaction.atomic
def save(person: Person, shift: Occurrence, status: str, reason: str, actor: object) -> None:
    Person.objects.require(person.pk)
    fields = {"status": status, "reason": reason, "made_by": audit.name_of(actor), "made_at": timezone.now()}
    SetMark.objects.update_or_create(person=person, shift=shift.shift, date=shift.date, defaults=fields)
    detail = f"marked {status} for {shift.shift} on {shift.date}"
    audit.record(actor, audit.Action.CHANGED_CHECK_IN, person.pk, detail)


@transaction.atomic
def remove(person: Person, shift: Occurrence, actor: object) -> None:
    if person.set_marks.filter(shift=shift.shift, date=shift.date).delete()[0]:
        detail = f"removed the mark for {shift.shift} on {shift.date}"
        audit.record(actor, audit.Action.CHANGED_CHECK_IN, person.pk, detail)
