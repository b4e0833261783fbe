from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from attendance import signals as attendance
from attendance.models import AttendanceSettings, CheckIn, Direction, How
from core.signals import rehearse_check_in
from devices.kiosks import attempts, reviews
from devices.kiosks.models import Kiosk, OpenAttempt, Pin, Review
from enrollment import signals
from enrollment.people.models import Person
from recognition.models import Recognition


@receiver(signals.activation_changed)
def forget_deactivated(person: Person, **kwargs: Any) -> None:
    attempts.forget(person.pk)


@receiver(attendance.stored)
def follow_swaps(check_ins: list[CheckIn], **kwargs: Any) -> None:
    for check_in in check_ins:
        if check_in.replaces_id and check_in.doubts:
            reviews.follow_swap(check_in)


@receiver(rehearse_check_in)
def rehearse(**kwargs: Any) -> None:
    for model in (Kiosk, OpenAttempt, Pin, Review, Recognition, AttendanceSettings, CheckIn):
        model.objects.order_by("pk").values("pk").last()
    # With ids of their own, since PostgreSQL would not take the next ones back.
    [nobody] = Person.objects.bulk_create([Person(pk=-1)])
    CheckIn.objects.create(pk=-1, person=nobody, direction=Direction.IN, at=timezone.now(), how=How.PIN)
