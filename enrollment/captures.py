"""Taking photos in, and taking captures away. `enrollment.tasks` does the work in between."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.accounts import audit
from core.jobs.queue import Priority, enqueue
from core.methods import chosen_method
from core.web.errors import Refusal
from enrollment import signals
from enrollment.models import ARRIVING_STATES, PENDING_STATES, Batch, Capture, State, WithdrawalLink
from enrollment.people.models import Person
from enrollment.tasks import process_capture, review_captures
from vision.crops import storable
from vision.images import decode
from vision.methods.base import Method
from vision.sweep import FILMED_RATE, filmed_poses
from vision.video import SHORT_SECONDS, is_video, read_video

MAX_CAPTURES = 1000
MAX_FILE_NAME = Capture._meta.get_field("file_name").max_length


@dataclass(frozen=True)
class Upload:
    jpeg: bytes
    pose: int | None = None
    file_name: str = ""

    @classmethod
    def of(cls, file: bytes, pose: int | None = None, file_name: str = "") -> "Upload":
        """Scaled down and without metadata. Raises `UnusableImageError` for a file that is no image."""
        return cls(storable(decode(file)), pose, file_name)

    @classmethod
    def all_in(cls, file: bytes, file_name: str = "", method: Method | None = None) -> list["Upload"]:
        """A photo, or the frame for each pose that a video of a head turn shows, the most frontal first."""
        if not is_video(file):
            return [cls.of(file, file_name=file_name)]
        frames = read_video(io.BytesIO(file), FILMED_RATE, SHORT_SECONDS)
        poses = filmed_poses((method or chosen_method()).detector, (frame.photo for frame in frames))
        return [cls(poses[pose], pose) for pose in sorted(poses, key=abs)]


@transaction.atomic
def submit(
    person: Person,
    uploads: Sequence[Upload],
    source: Batch.Source = Batch.Source.API,
    *,
    replace: bool = False,
    receipt: WithdrawalLink | None = None,
) -> list[Capture]:
    """Store photos for the worker. With `replace`, the old captures stay until these are live."""
    Person.objects.require(person.pk)
    if not person.has_consented():
        raise Refusal("no_consent", _("No consent is recorded for this person."), 409)
    # A replacement is allowed at the limit, since it removes the old captures. Only strays count against it.
    kept = (
        person.captures.filter(state=State.STRAY)
        if replace
        else person.captures.exclude(state=State.REJECTED)
    )
    if kept.count() >= MAX_CAPTURES:
        raise Refusal("too_many_captures", _("A person can have %d captures at most.") % MAX_CAPTURES, 409)
    batch = Batch.objects.create(person=person, source=source, replaces=replace, receipt=receipt)
    captures = Capture.objects.bulk_create(
        Capture(person=person, batch=batch, upload=u.jpeg, pose=u.pose, file_name=u.file_name[:MAX_FILE_NAME])
        for u in uploads
    )
    for capture in captures:
        enqueue(process_capture, capture.pk, priority=batch.priority)
    return captures


@transaction.atomic
def discard(person: Person, captures: QuerySet[Capture]) -> None:
    """The person's status follows at once; the gallery follows with the next retraining."""
    Person.objects.locked(person.pk)
    captures.filter(person=person).delete()
    row = Person.objects.filter(pk=person.pk)
    row.exclude(captures__state=State.LIVE).update(enrolled_at=None)
    row.exclude(captures__state=State.HELD).update(held_for=None)
    person.batches.filter(captures=None, receipt=None).delete()
    signals.captures_removed.send(None, person_id=person.pk)
    look_again(person.pk, *person.holding.values_list("pk", flat=True))


@transaction.atomic
def discard_held(person: Person, actor: object) -> None:
    discard(person, person.captures.filter(state__in=[*PENDING_STATES, *ARRIVING_STATES]))
    audit.record(actor, audit.Action.CHANGED_CAPTURES, person.pk, "discarded held captures")


@transaction.atomic
def remove(capture: Capture, actor: object) -> None:
    discard(capture.person, Capture.objects.filter(pk=capture.pk))
    audit.record(actor, audit.Action.CHANGED_CAPTURES, capture.person_id, f"removed capture {capture.pk}")


def look_again(*person_ids: int) -> None:
    """Queue these people's jobs again after captures were moved or removed.

    A held face may no longer match anyone, and pending captures may have been waiting for the removed ones.
    """
    for person_id in person_ids:
        signals.captures_accepted.send(None, person_id=person_id, priority=Priority.CAMERA)
    for capture in Capture.objects.filter(person__in=person_ids, state__in=PENDING_STATES).select_related(
        "batch"
    ):
        if capture.state == State.UPLOADED:
            enqueue(process_capture, capture.pk, priority=capture.batch.priority)
        else:
            enqueue(review_captures, capture.person_id, priority=capture.batch.priority)
