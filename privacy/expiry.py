"""The faces of people who no longer come are removed, and never without a full warning period."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from attendance.models import CheckIn
from core.accounts import audit
from core.storage.steps import chunks
from enrollment import erasure
from enrollment.people.models import Person
from privacy.models import WARNING_DAYS, FaceUse
from recognition.models import Recognition

WARNING = timedelta(WARNING_DAYS)


def review_faces(unused_days: int) -> None:
    enrolled = Person.objects.exclude(enrolled_at=None).values_list("pk", flat=True)
    for ids in chunks(enrolled):
        _review(ids, timedelta(unused_days))


def expiring(people: QuerySet[Person]) -> QuerySet[FaceUse]:
    """The faces of these people for which the warning has started."""
    return FaceUse.objects.filter(expires_at__isnull=False, person__in=people)


def keep_face(person_id: int) -> None:
    """Count the face as used now, which cancels its expiry."""
    FaceUse.objects.filter(pk=person_id).update(last_at=timezone.now(), expires_at=None)


@transaction.atomic
def _review(ids: list[int], period: timedelta) -> None:
    now = timezone.now()
    people = Person.objects.select_for_update().filter(pk__in=ids).exclude(enrolled_at=None).order_by("pk")
    people = people.annotate(recognised_at=_latest(Recognition), checked_in_at=_latest(CheckIn))
    stored, uses = FaceUse.objects.in_bulk(ids), []
    for person in people:
        use = stored.get(person.pk) or FaceUse(person=person)
        seen = [use.last_at, person.enrolled_at, person.recognised_at, person.checked_in_at]
        # A time in the future came from a wrong clock, and would keep the face for that much longer.
        use.last_at = max((at for at in seen if at and at <= now), default=now)
        use.expires_at = _expiry(use.last_at + period, use.expires_at, now)
        if use.expires_at and use.expires_at <= now:
            erasure.remove_face(person)
            audit.record("retention", audit.Action.EXPIRED_FACE, person.pk)
        else:
            uses.append(use)
    FaceUse.objects.bulk_create(
        uses, update_conflicts=True, update_fields=["last_at", "expires_at"], unique_fields=["person"]
    )


def _expiry(due: datetime, announced: datetime | None, now: datetime) -> datetime | None:
    """When the face is to be removed, or None until the warning starts.

    The warning always lasts `WARNING`, even if the period was shortened or the site was switched off.
    """
    return None if now < due - WARNING else max(due, announced or now + WARNING)


def _latest(model: type[Recognition | CheckIn]) -> Subquery:
    return Subquery(
        model.objects.filter(person=OuterRef("pk"), at__lte=timezone.now()).order_by("-at").values("at")[:1]
    )
