from datetime import datetime
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from enrollment import signals
from enrollment.people.models import Person


@receiver(signals.activation_changed)
def remember_inactive_stretch(person: Person, was_deactivated_at: datetime | None, **kwargs: Any) -> None:
    if was_deactivated_at:
        person.inactive_stretches.create(since=was_deactivated_at, until=timezone.now())
