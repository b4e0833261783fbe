"""Taking photos in, and taking captures away. `enrollment.tasks` does the work in between."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from core.accounts import audit
from core.jobs.queue import Priority, enqueue
from core.web.errors import Refusal
from enrollment import signals
from enrollment.models import Capture
from enrollment.people.models import Person
from enrollment.tasks import process_capture, review_captures
from vision.crops import storable
from vision.images import decode

MAX_CAPTURES = 1000


@dataclass(frozen=True)
class Upload:
    jpeg: bytes
    pose: int | None = None

    @classmethod
    def of(cls, file: bytes, pose: int | None = None) -> "Upload":
        """Scaled down and without metadata. Raises `UnusableImageError` for a file that is no image."""
        return cls(storable(decode(file)), pose)


@transaction.atomic
def submit(
    person: Person,
    uploads: Sequence[Upload],
    *,
    priority: int = Priority.NORMAL,
    replace: bool = False,
    vouched: bool = False,
) -> list[Capture]:
    """Store photos for the worker. With `replace`, the old face stays until these are accepted."""
    Person.objects.require(person.pk)
    if not person.has_consented():
        raise Refusal("no_consent", _("No consent is recorded for this person."), 409)
    if not replace and person.captures.exclude(status=Capture.Status.REJECTED).count() >= MAX_CAPTURES:
        raise Refusal("too_many_captures", _("A person can have %d captures at most.") % MAX_CAPTURES, 409)
    batch = {"person": person, "created_at": timezone.now(), "replaces": replace, "priority": priority}
    captures = Capture.objects.bulk_create(
        Capture(upload=u.jpeg, pose=u.pose, vouched=vouched, **batch) for u in uploads
    )
    for capture in captures:
        enqueue(process_capture, capture.pk, priority=priority)
    return captures


@transaction.atomic
def discard(person: Person, captures: QuerySet[Capture]) -> None:
    Person.objects.locked(person.pk)
    captures.filter(person=person).delete()
    look_again(person.pk, *person.holding.values_list("pk", flat=True))


@transaction.atomic
def discard_held(person: Person, actor: object) -> None:
    discard(person, person.captures.filter(live=False))
    audit.record(actor, audit.Action.CHANGED_CAPTURES, person.pk, "discarded held captures")


@transaction.atomic
def remove(capture: Capture, actor: object) -> None:
    discard(capture.person, Capture.objects.filter(pk=capture.pk))
    audit.record(actor, audit.Action.CHANGED_CAPTURES, capture.person_id, f"removed capture {capture.pk}")


def look_again(*person_ids: int) -> None:
    """After captures were moved or removed: the jobs that are under way may be waiting for those."""
    for person_id in person_ids:
        signals.face_changed.send(None, person_id=person_id, priority=Priority.CAMERA)
    for capture in Capture.objects.filter(person__in=person_ids, status=Capture.Status.PENDING):
        if capture.yaw is None:
            enqueue(process_capture, capture.pk, priority=capture.priority)
        else:
            enqueue(review_captures, capture.person_id, priority=capture.priority)
