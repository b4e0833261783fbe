"""When the gallery is retrained."""

import time
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import NotYet, Priority, enqueue, job, pending_jobs
from core.methods import chosen_method, get_method
from core.models import Site
from enrollment.features import extract
from enrollment.models import ACCEPTED_STATES, Capture
from enrollment.tasks import process_capture, review_captures
from recognition.models import GalleryChange, GalleryState
from recognition.training import Retraining
from vision.methods.base import Method
from vision.model_files import ModelFilesError

LONGEST_WAIT_SECONDS = 10
EXTRACTION_SLICE_SECONDS = 0.5


@transaction.atomic
def request_retraining(
    person_id: int | None = None,
    reason: GalleryChange.Reason = GalleryChange.Reason.REBUILD,
    priority: int = Priority.NORMAL,
) -> None:
    """For one person's entry or, by default, for the whole gallery."""
    GalleryChange.objects.create(person_id=person_id, reason=reason, priority=priority)
    enqueue(retrain, priority=priority)


@transaction.atomic
def switch_method(name: str) -> None:
    Site.change(method=name)
    GalleryState.change(untrainable="")
    enqueue(prepare_switch, priority=Priority.BULK)


@job(_("Preparing a change of method"))
def prepare_switch() -> None:
    """Extracts the new method's features, in short time slices so that other jobs get their turn."""
    method, deadline = chosen_method(), time.monotonic() + EXTRACTION_SLICE_SECONDS
    while batch := list(_unextracted(method)[:100]):
        for capture in batch:
            extract(capture, [method])
            if time.monotonic() > deadline:
                raise NotYet
    request_retraining()


@job(_("Retraining the gallery"))
def retrain() -> None:
    state, changes = GalleryState.load(), list(GalleryChange.objects.order_by("id"))
    if not changes:
        return
    _wait_for_the_rest_of_a_burst(changes)
    Retraining(_method_to_train(state), state, changes).run()


def _method_to_train(state: GalleryState) -> Method:
    """A switch can take minutes to prepare. Meanwhile, enrollments and erasures go to the live gallery."""
    chosen = chosen_method()
    if state.method not in ("", chosen.name) and _unextracted(chosen).exists():
        enqueue(prepare_switch, priority=Priority.BULK)  # it may have ended before a capture was accepted
        with suppress(ModelFilesError):  # the switch is then the only way on
            return get_method(state.method)
    return chosen


def _unextracted(method: Method) -> QuerySet[Capture]:
    return Capture.objects.filter(state__in=ACCEPTED_STATES).exclude(features__method=method.name)


def _wait_for_the_rest_of_a_burst(changes: list[GalleryChange]) -> None:
    """Puts off retraining while more captures are being processed.

    Less urgent ones are not waited for, so a bulk import never holds up someone at a camera.
    """
    coming = pending_jobs().filter(
        task__in=[process_capture.name, review_captures.name],
        priority__lte=min(change.priority for change in changes),
        tries__lte=1,
    )
    if (timezone.now() - changes[0].at).total_seconds() < LONGEST_WAIT_SECONDS and coming.exists():
        raise NotYet(settings.SETTLE_SECONDS / 8)
