"""The retention periods, enforced. Attendance is not touched."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import every
from enrollment import captures, strays
from enrollment.models import REJECTED_STATES, Batch, Capture, Invitation, State
from enrollment.people.models import Person
from privacy import expiry, scrubbing
from privacy.models import Retention
from recognition.models import GalleryState, Recognition

BATCH = 500  # rows in one transaction, so that check-ins get their turn


@every(timedelta(hours=6), _("Removing what has outlived its retention period"))
def enforce_retention() -> None:
    periods, now = Retention.load(), timezone.now()
    expiry.review_faces(periods.unused_face_days)  # first, since it reads the history

    old = Recognition.objects.filter(at__lt=now - timedelta(periods.history_days))
    _in_batches(old, lambda rows: rows.only("pk").delete())
    unwanted = Q(at__lt=now - timedelta(periods.crop_days))
    if not GalleryState.load().keep_unknown_faces:
        unwanted |= Q(person=None)
    _in_batches(Recognition.objects.filter(unwanted, crop__isnull=False), lambda rows: rows.update(crop=None))

    strays.forget(Capture.objects.filter(created_at__lt=now - strays.LIFETIME))
    _discard_abandoned(now - timedelta(periods.abandoned_days))
    Invitation.objects.filter(created_at__lt=now - Invitation.lifetime).delete()
    scrubbing.request_routine_rewrite()


def _in_batches(rows: QuerySet[Any], remove: Callable[[QuerySet[Any]], object]) -> None:
    last = 0
    while ids := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:BATCH]):
        remove(rows.model.objects.filter(pk__in=ids))
        last = ids[-1]


def _discard_abandoned(before: datetime) -> None:
    old = Capture.objects.filter(created_at__lt=before)
    _in_batches(old.filter(state__in=REJECTED_STATES), lambda rows: rows.delete())
    _in_batches(Batch.objects.filter(created_at__lt=before, captures=None), lambda rows: rows.delete())
    held = old.filter(state=State.HELD)
    for person in Person.objects.filter(pk__in=held.values("person")):
        captures.discard(person, held)
