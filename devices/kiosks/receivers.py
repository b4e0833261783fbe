from typing import Any

from django.dispatch import receiver

from devices.kiosks import attempts
from enrollment import signals
from enrollment.people.models import Person


@receiver(signals.activation_changed)
def forget_deactivated(person: Person, **kwargs: Any) -> None:
    attempts.forget(person.pk)
