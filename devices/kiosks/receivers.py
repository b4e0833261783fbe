from typing import Any

from django.dispatch import receiver

from devices.kiosks import attempts
from devices.kiosks.models import Pin
from enrollment import signals
from enrollment.people.models import Person


@receiver(signals.face_removed)
def forget_face(person_id: int, **kwargs: Any) -> None:
    attempts.forget(person_id)


@receiver(signals.activation_changed)
def forget_deactivated(person: Person, **kwargs: Any) -> None:
    attempts.forget(person.pk)


@receiver(signals.merging)
def keep_one_pin(source: Person, target: Person, **kwargs: Any) -> None:
    attempts.forget(source.pk)
    if not Pin.objects.filter(person=target).exists():
        Pin.objects.filter(person=source).update(person=target)
