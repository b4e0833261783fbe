"""An example is a capture that is in use. Its UUID is made from the capture's id."""

import time
from collections.abc import Iterable
from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.accounts import audit
from core.jobs.queue import Priority
from core.jobs.runner import POLL_SECONDS, run_next
from core.methods import chosen_method
from core.web.errors import Refusal, Unavailable
from core.web.limits import image_slot
from enrollment import captures
from enrollment.models import BUSY_STATES, Batch, Capture, State
from enrollment.people import changes
from enrollment.people.models import Person
from integrations.compreface import subjects
from integrations.compreface.scores import probability
from vision.images import decode
from vision.pipeline import enroll_photo
from vision.problems import Problem, UnusableImageError
from vision.upright import find_faces

LONGEST_WAIT_SECONDS = 30
FREE_BITS = 2**62 - 1  # the low bits of a UUID, below its version and variant


def visible_to(key: object) -> QuerySet[Capture]:
    return Capture.objects.filter(state=State.LIVE, person__in=Person.objects.visible_to(key))


def image_id(capture_id: int) -> str:
    return str(UUID(int=capture_id, version=4))


def with_ids(image_ids: Iterable[str], key: object) -> QuerySet[Capture]:
    ids = []
    for text in image_ids:
        with suppress(ValueError):
            if image_id(pk := UUID(text).int & FREE_BITS) == text.lower():
                ids.append(pk)
    return visible_to(key).filter(pk__in=ids).select_related("person")


def require(text: str, key: object) -> Capture:
    if capture := with_ids([text], key).first():
        return capture
    raise Refusal("example_not_found", _("There is no example with this id."), 404)


def add(name: str, file: bytes, least_probability: float, key: object) -> Capture:
    """Returns once the example is in the gallery. A photo without a usable face adds no subject."""
    method = chosen_method()
    with image_slot():
        upload = captures.Upload.of(file)
        enroll_photo(method, photo := decode(upload.jpeg))
        if (
            least_probability
            and max(map(probability, find_faces(method.detector, photo))) < least_probability
        ):
            raise UnusableImageError(Problem.NO_FACE)
    person = subjects.find_or_add(name, key)[0]
    with transaction.atomic():
        changes.require_active(person := Person.objects.require(person.pk))
        subjects.state_consent(person, key)
        [capture] = captures.submit(person, [upload], Batch.Source.UPLOAD)
        audit.record(key, audit.Action.CHANGED_CAPTURES, person.pk, f"added capture {capture.pk}")
    row = Capture.objects.filter(pk=capture.pk)
    settle(row)
    return _in_use(row.select_related("person").first())


def settle(waiting: QuerySet[Capture]) -> None:
    """Works on the urgent jobs, beside any worker, until these captures have their outcome."""
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while waiting.filter(state__in=BUSY_STATES).exists():
        if time.monotonic() > deadline:
            raise Unavailable("busy", _("This is stored, but the gallery is still being trained on it."))
        if not run_next(lowest=Priority.CAMERA):
            time.sleep(POLL_SECONDS)


def _in_use(capture: Capture | None) -> Capture:
    if not capture:
        raise Refusal("example_not_found", _("The example was removed meanwhile."), 404)
    if capture.state == State.HELD:
        detail = _("This face is already enrolled under another name, so it is held as a duplicate.")
        raise Refusal("held", detail, 409)
    if capture.state == State.STRAY:
        detail = _("This face does not match the subject's other examples, so it waits for an operator.")
        raise Refusal(capture.problem, detail, 409)
    if capture.problem:
        raise Refusal(capture.problem, capture.reason or "")
    return capture


def remove_all(people: Iterable[Person], key: object) -> int:
    """Removes held and waiting captures too, or they could go live later. Returns how many were live."""
    count = 0
    for person in people:
        with transaction.atomic():
            Person.objects.locked(person.pk)
            count += person.captures.filter(state=State.LIVE).count()
            captures.discard(person, person.captures.all())
            audit.record(key, audit.Action.CHANGED_CAPTURES, person.pk, "removed all captures")
    return count
