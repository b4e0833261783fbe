from datetime import datetime
from typing import Any

from django.db.models.signals import m2m_changed
from django.dispatch import receiver
from django.utils import timezone

from attendance import gap_index
from attendance.models import Joining
from enrollment import signals
from enrollment.people.models import Person


@receiver(signals.activation_changed)
def remember_inactive_stretch(person: Person, was_deactivated_at: datetime | None, **kwargs: Any) -> None:
    if was_deactivated_at:
        person.inactive_stretches.create(since=was_deactivated_at, until=timezone.now())


@receiver(m2m_changed, sender=Person.groups.through)
def remember_joining(instance: Any, action: str, reverse: bool, pk_set: set[int], **kwargs: Any) -> None:
    if action == "post_add":
        own, other = ("group_id", "person_id") if reverse else ("person_id", "group_id")
        instance.joinings.filter(**{f"{other}__in": pk_set}).delete()
        Joining.objects.bulk_create(Joining(**{own: instance.pk, other: pk}) for pk in pk_set)


@receiver(signals.merging)
def move_attendance(source: Person, target: Person, **kwargs: Any) -> None:
    for person_id in sorted([source.pk, target.pk]):
        Person.objects.locked(person_id)
    source.check_ins.update(person=target)
    source.excuses.update(person=target)
    brought = list(source.groups.exclude(people=target))
    target.groups.add(*brought)
    target.joinings.filter(group__in=brought).delete()
    source.joinings.filter(group__in=brought).update(person=target)
    # A stretch counts only from before the target existed: afterwards the target's own state says more.
    for stretch in source.inactive_stretches.filter(since__lt=target.created_at):
        target.inactive_stretches.create(since=stretch.since, until=min(stretch.until, target.created_at))
    if source.deactivated_at and source.deactivated_at < target.created_at:
        target.inactive_stretches.create(since=source.deactivated_at, until=target.created_at)
    gap_index.refresh_all(target.pk)
