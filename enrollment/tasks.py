"""From an upload to an accepted or rejected capture."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import enqueue, job
from core.methods import chosen_method
from core.web.problems import PROCESSING_FAILED
from enrollment import features, review
from enrollment.models import Capture, State
from enrollment.people.models import Person
from vision.faces import POSES
from vision.images import decode
from vision.pipeline import Enrolled, enroll_photo
from vision.problems import UnusableImageError


@transaction.atomic
def _give_up(capture_id: int) -> None:
    """The upload stays, so that an operator can retry; the person's other captures go ahead."""
    row = Capture.objects.filter(pk=capture_id, upload__isnull=False)
    if (capture := row.first()) and Person.objects.locked(capture.person_id):
        row.update(state=State.REJECTED, problem=PROCESSING_FAILED)
        _review_when_all_are_cut(capture)


@job(_("Processing a capture"), gave_up=_give_up)
def process_capture(capture_id: int) -> None:
    """Detect, align and extract, then keep the crop and drop the upload."""
    row = Capture.objects.filter(pk=capture_id, upload__isnull=False)
    if not (capture := row.defer(None).select_related("batch").first()):
        return
    method = chosen_method()
    face: Enrolled | None = None
    try:
        face = enroll_photo(method, decode(bytes(capture.upload or b"")))
        result = _measurements(face, capture.pose)
    except UnusableImageError as error:
        result = {"state": State.REJECTED, "problem": error.problem}
    with transaction.atomic():
        if Person.objects.locked(capture.person_id) and row.update(upload=None, **result):
            if face:
                features.store(method, capture, face.sample)
            _review_when_all_are_cut(capture)


def _measurements(face: Enrolled, guided_pose: int | None) -> dict[str, Any]:
    yaw = face.sample.yaw
    return {
        "state": State.CUT,
        "problem": "",
        "crop": face.crop,
        "yaw": round(yaw, 1),
        "quality": face.sample.quality,
        "pose": min(POSES, key=lambda pose: abs(pose - yaw)) if guided_pose is None else guided_pose,
    }


def _review_when_all_are_cut(capture: Capture) -> None:
    """Queue the review, unless this batch, or a later one from the same source, still needs crops."""
    batch = capture.batch
    alike = Capture.objects.filter(person=capture.person_id, batch__source=batch.source, batch__gte=batch.pk)
    if not alike.filter(state=State.UPLOADED).exists():
        enqueue(review_captures, capture.person_id, priority=batch.priority)


@job(_("Checking a person's captures"))
def review_captures(person_id: int) -> None:
    review.review(person_id)
