"""From an upload to an accepted or rejected capture."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from enrollment import features, signals
from enrollment.models import Capture, Feature, Person, not_replaced
from facesite.jobs import NotYet, Priority, enqueue, job
from facesite.methods import chosen_method
from facesite.problems import PROCESSING_FAILED
from vision.consistency import strays
from vision.faces import POSES
from vision.images import decode
from vision.pipeline import Enrolled, enroll_photo
from vision.problems import Problem, UnusableImageError

PENDING, ACCEPTED, REJECTED = Capture.Status


def _give_up(capture_id: int) -> None:
    """The upload stays, so that an operator can retry; the person's other captures go ahead."""
    row = Capture.objects.filter(pk=capture_id, upload__isnull=False)
    if capture := row.first():
        row.update(status=REJECTED, problem=PROCESSING_FAILED)
        _review_when_all_are_cut(capture)


@job(_("Processing a capture"), gave_up=_give_up)
def process_capture(capture_id: int) -> None:
    """Detect, align and extract, then keep the crop and drop the upload."""
    row = Capture.objects.filter(pk=capture_id, upload__isnull=False)
    if not (capture := row.defer(None).first()):
        return
    method = chosen_method()
    face: Enrolled | None = None
    try:
        face = enroll_photo(method, decode(bytes(capture.upload or b"")))
        result = _measurements(face, capture.pose)
    except UnusableImageError as error:
        result = {"status": REJECTED, "problem": error.problem}
    with transaction.atomic():
        if Person.objects.locked(capture.person_id) and row.update(upload=None, **result):
            if face:
                features.store(method, capture, face.sample)
            _review_when_all_are_cut(capture)


def _measurements(face: Enrolled, guided_pose: int | None) -> dict[str, Any]:
    yaw = face.sample.yaw
    return {
        "status": PENDING,
        "problem": "",
        "crop": face.crop,
        "yaw": round(yaw, 1),
        "quality": face.sample.quality,
        "pose": min(POSES, key=lambda pose: abs(pose - yaw)) if guided_pose is None else guided_pose,
    }


def _review_when_all_are_cut(capture: Capture) -> None:
    batch = Capture.objects.filter(person=capture.person_id, created_at=capture.created_at)
    if not batch.filter(status=PENDING, upload__isnull=False).exists():
        enqueue(review_captures, capture.person_id, priority=capture.priority)


@job(_("Checking a person's captures"))
def review_captures(person_id: int) -> None:
    """Accept the captures that show one person. They are judged together, so that most outvote a stray."""
    captures = list(Capture.objects.filter(person=person_id))
    unfinished = {c.created_at for c in captures if c.status == PENDING and c.yaw is None}
    new = [c for c in captures if c.status == PENDING and c.created_at not in unfinished]
    if not new:
        return
    priority = min(capture.priority for capture in new)
    _wait_for_more(captures, priority)
    _keep_old_face_if_batch_is_poor(captures, new)

    method = chosen_method()
    kept = not_replaced([*(c for c in captures if c.status == ACCEPTED), *new])
    samples = features.samples_of(method, kept)
    judged = [c.pk for c in kept if c.status == PENDING and c.pk in samples]
    trusted = [samples[c.pk] for c in kept if c.status == ACCEPTED and c.pk in samples]
    stray_ids = [judged[index] for index in strays(method, [samples[pk] for pk in judged], trusted)]

    with transaction.atomic():
        if Person.objects.locked(person_id):
            waiting = Capture.objects.filter(pk__in=[capture.pk for capture in new], status=PENDING)
            if stray_ids:
                _reject_strays(waiting.filter(pk__in=stray_ids))
            if waiting.update(status=ACCEPTED):
                signals.face_changed.send(None, person_id=person_id, priority=priority)


def _wait_for_more(captures: list[Capture], priority: int) -> None:
    """The API brings a person's photos one request at a time."""
    quiet = (timezone.now() - captures[-1].created_at).total_seconds()
    if priority == Priority.NORMAL and 0 <= quiet < settings.SETTLE_SECONDS:
        raise NotYet(settings.SETTLE_SECONDS - quiet)


def _keep_old_face_if_batch_is_poor(captures: list[Capture], new: list[Capture]) -> None:
    """An enrollment that was mostly rejected adds to the old face instead of replacing it."""
    for at in {capture.created_at for capture in new if capture.replaces}:
        batch = [capture for capture in captures if capture.created_at == at]
        if 2 * sum(capture.status == REJECTED for capture in batch) > len(batch):
            Capture.objects.filter(pk__in=[capture.pk for capture in batch]).update(replaces=False)
            for capture in batch:
                capture.replaces = False


def _reject_strays(captures: QuerySet[Capture]) -> None:
    """The face is someone else's, who has not consented: nothing of it is kept."""
    Feature.objects.filter(capture__in=captures).delete()
    captures.update(status=REJECTED, problem=Problem.DIFFERENT_PERSON, crop=None)
