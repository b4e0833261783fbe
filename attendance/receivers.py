from datetime import datetime
from typing import Any

from django.db.models.signals import m2m_changed
from django.dispatch import receiver
from django.utils import timezone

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
