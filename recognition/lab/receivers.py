from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from enrollment import signals
from recognition.lab.models import Confusion


@receiver(signals.face_removed)
def forget_confusions(person_id: int, **kwargs: Any) -> None:
    Confusion.objects.filter(Q(person=person_id) | Q(other=person_id)).delete()
