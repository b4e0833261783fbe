"""Visits that an operator should look at, and what each verdict does."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import check_ins
from attendance.models import CheckIn, Mode
from core.accounts import audit
from core.web.errors import Refusal
from devices.kiosks.models import Kiosk, Review
from enrollment.people.models import Person


def doubted(kiosk: Kiosk, check_in: CheckIn, strip: bytes = b"") -> Review:
    return open_review(
        Review.Kind.DOUBTED, kiosk, check_in.person_id, check_in.at, check_in.doubts, strip, check_in=check_in
    )


def refused(kiosk: Kiosk, person: Person, at: datetime, doubts: Sequence[str], strip: bytes) -> Review:
    direction = "" if kiosk.mode == Mode.BOTH else kiosk.mode
    return open_review(Review.Kind.REFUSED, kiosk, person.pk, at, doubts, strip, direction=direction)


def confirm(review: Review, actor: object, direction: str = "") -> None:
    """It was them. A visit that stored no entry gets one, in `direction` unless it has its own."""
    with transaction.atomic():
        if not _decide(review, Review.Verdict.CONFIRMED, actor):
            return
        if review.check_in:
            audit.record(
                actor,
                audit.Action.CHANGED_CHECK_IN,
                review.person_id,
                f"confirmed entry {review.check_in_id}",
            )
        elif review.person and (direction := review.direction or direction):
            device, reason = review.device, _("Confirmed on review")
            origin = {"device": device, "offline": bool(review.key)}
            place = device.place if device else None
            check_ins.add(review.person, direction, review.at, reason, actor, place, **origin)
        else:
            raise Refusal("incomplete", _("Say who it was, and whether they were arriving or leaving."))


def void(review: Review, actor: object) -> None:
    """It was not them."""
    with transaction.atomic():
        if not _decide(review, Review.Verdict.VOIDED, actor):
            return
        if review.check_in:
            check_ins.void(review.check_in, _("Voided on review"), actor)
        else:
            audit.record(actor, audit.Action.MARKED_RESULT, review.person_id, f"dismissed visit {review.pk}")


def follow_swap(new: CheckIn) -> None:
    Review.objects.filter(check_in=new.replaces_id).update(check_in=new)


def open_review(
    kind: Review.Kind,
    kiosk: Kiosk,
    person_id: int | None,
    at: datetime,
    doubts: Sequence[str],
    strip: bytes,
    **more: object,
) -> Review:
    """Pictures are kept only of someone who is enrolled and was recognised."""
    return Review.objects.create(
        kind=kind,
        device_id=kiosk.device_id,
        person_id=person_id,
        at=at,
        doubts=list(doubts),
        strip=strip if strip and person_id else None,
        **more,
    )


def _decide(review: Review, verdict: Review.Verdict, actor: object) -> bool:
    """False if it has this verdict already."""
    if review.person_id:
        Person.objects.require(review.person_id)
    decided = (
        Review.objects.waiting()
        .filter(pk=review.pk)
        .update(verdict=verdict, decided_by=audit.name_of(actor), decided_at=timezone.now())
    )
    review.refresh_from_db(fields=["verdict", "check_in"])
    if not decided and review.verdict != verdict:
        raise Refusal("already_changed", _("This visit has already been decided, or its entry changed."), 409)
    return bool(decided)
