"""The retention periods, enforced. Attendance is not touched."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.clock import trust
from core.jobs.queue import every
from core.storage.steps import change_in_steps
from devices.kiosks.models import Review
from enrollment import captures, strays
from enrollment.models import REJECTED_STATES, Batch, Capture, State
from enrollment.people.models import Person
from privacy import expiry, scrubbing  # noqa: F401 (its jobs are found through this module)
from privacy.models import Retention
from recognition.models import GalleryState, Recognition


@every(timedelta(hours=6), _("Removing what has outlived its retention period"))
def enforce_retention() -> None:
    if not GalleryState.load().keep_unknown_faces:
        _drop_pictures(Q(person=None))
    if not trust.is_trusted():
        return
    periods, now = Retention.load(), timezone.now()
    expiry.review_faces(periods.unused_face_days)  # first, since it reads the history

    old = Recognition.objects.filter(at__lt=now - timedelta(periods.history_days))
    change_in_steps(lambda rows: rows.only("pk").delete(), old)
    _drop_pictures(Q(at__lt=now - timedelta(periods.crop_days)))

    strays.forget(Capture.objects.filter(created_at__lt=now - strays.LIFETIME))
    _expire_reviews(now - timedelta(periods.crop_days), now - timedelta(periods.history_days))

    _discard_abandoned(now - timedelta(periods.abandoned_days))


def _drop_pictures(which: Q) -> None:
    change_in_steps(
        lambda rows: rows.update(crop=None), Recognition.objects.filter(which, crop__isnull=False)
    )


def _expire_reviews(pictures_before: datetime, before: datetime) -> None:
    """Expire the kiosks' reviews. An undecided visit is kept, since no check-in records it yet."""
    with_pictures = Review.objects.filter(at__lt=pictures_before, strip__isnull=False)
    change_in_steps(lambda rows: rows.update(strip=None), with_pictures)
    old = Review.objects.filter(at__lt=before).exclude(kind=Review.Kind.UNDECIDED, verdict="")
    change_in_steps(lambda rows: rows.only("pk").delete(), old)


def _discard_abandoned(before: datetime) -> None:
    old = Capture.objects.filter(created_at__lt=before)
    change_in_steps(lambda rows: rows.delete(), old.filter(state__in=REJECTED_STATES))
    change_in_steps(lambda rows: rows.delete(), Batch.objects.filter(created_at__lt=before, captures=None))
    held = old.filter(state=State.HELD)
    for person in Person.objects.filter(pk__in=held.values("person")):
        captures.discard(person, held)
