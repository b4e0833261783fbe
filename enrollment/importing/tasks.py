"""The worker's part of an import. Each run is short, so that someone at a camera never waits for one."""

import time
from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.accounts import audit
from core.clock import trust
from core.clock.deadlines import recent
from core.jobs.queue import NotYet, Priority, enqueue, every, job, pending_jobs
from core.storage.steps import step
from enrollment.captures import Upload
from enrollment.importing import planning, reports, staging, writing
from enrollment.importing.models import (
    FILES_AT_ONCE,
    Import,
    Layout,
    Photo,
    Picture,
    RosterFile,
    delete_in_steps,
)
from enrollment.importing.reasons import Reason

State = Import.State

RUN_SECONDS = 0.5  # then other jobs get their turn
SECONDS_PER_JOB = 0.003  # the least that a job takes, to estimate the wait for those ahead
LONGEST_WAIT_SECONDS = 2
LIFETIME = timedelta(hours=1)
RUNNING = [State.CONFIRMED, State.WRITING, State.ENROLLING]


@transaction.atomic
def finish_receiving(batch: Import) -> None:
    if batch.state == State.RECEIVING and batch.move(State.CHECKING):
        enqueue(check_photos, batch.pk, priority=Priority.BULK)


@transaction.atomic
def confirm(batch: Import, consent: str, actor: object) -> None:
    if batch.state == State.PREVIEW and batch.move(
        State.CONFIRMED, consent=consent, actor=audit.name_of(actor)
    ):
        audit.record(actor, audit.Action.IMPORTED_PEOPLE, detail=f"started {batch}")
        RosterFile.objects.filter(batch=batch).delete()
        if batch.layout:
            Layout.objects.update_or_create(digest=batch.layout["digest"], defaults=batch.layout)
        enqueue(run_imports, priority=Priority.BULK)


@job(_("Reading the photos of an import"))
def check_photos(batch_id: int) -> None:
    if not (batch := Import.objects.filter(pk=batch_id, state=State.CHECKING).first()):
        return
    unchecked = Photo.objects.filter(entry__batch=batch, checked=False).exclude(digest="")
    if not (photos := list(unchecked.values_list("pk", "digest")[:200])):
        batch.move(State.PREVIEW)
        return
    staging.store(batch, _checked_in_one_run(photos))
    raise NotYet


def _checked_in_one_run(photos: list[tuple[int, str]]) -> Iterator[staging.Received]:
    run_ends = time.monotonic() + RUN_SECONDS
    for photo_id, digest in photos:
        file = Picture.objects.filter(photo=photo_id).values_list("file", flat=True).first()
        yield staging.Received(photo_id, digest, [Upload(bytes(file or b""))]).check()
        if time.monotonic() > run_ends:
            return


@job(_("Importing people"))
def run_imports() -> None:
    """Runs one import at a time, and plans each in its turn: two imports of one file add nobody twice."""
    running = Import.objects.filter(state__in=RUNNING)
    if not (
        batch := running.exclude(state=State.CONFIRMED).first() or running.order_by("touched_at").first()
    ):
        return
    if batch.state == State.CONFIRMED:
        entries = planning.plan(planning.load(batch))
        with step():
            if batch.move(State.WRITING):
                writing.save_plan(entries)
        unwanted = Q(photo__entry__written=True) | Q(photo__reason__gt="") | Q(photo__known=True)
        delete_in_steps(Picture.objects.filter(unwanted, photo__entry__batch=batch), FILES_AT_ONCE)
    elif batch.state == State.WRITING:
        with step():
            if batch.move(State.WRITING) and not writing.write_some(batch):
                batch.move(State.ENROLLING)
    elif (ahead := pending_jobs().exclude(task=run_imports.name).count()) and reports.unsettled(
        batch
    ).exists():
        raise NotYet(min(0.1 + ahead * SECONDS_PER_JOB, LONGEST_WAIT_SECONDS))
    else:
        _finish(batch)
    raise NotYet


def _finish(batch: Import) -> None:
    """Keep only what the report must list."""
    photos = Photo.objects.filter(entry__batch=batch)
    rejected = photos.filter(capture__problem__gt="").values_list("pk", "capture__problem")
    with step():
        writing.save(Photo, [Photo(pk=pk, reason=problem) for pk, problem in rejected], "reason")
    totals = reports.totals(planning.load(batch))
    with step():
        if not batch.move(State.DONE, totals=totals, consent=""):
            return
        batch.entries.filter(reason="", row=None, person__held_for__isnull=False).update(reason=Reason.HELD)
        detail = ", ".join(f"{count} {what}" for what, count in totals.items())
        audit.record(batch.actor, audit.Action.IMPORTED_PEOPLE, detail=f"finished {batch}: {detail}")
    delete_in_steps(photos.filter(reason=""))
    delete_in_steps(batch.entries.filter(reason="", remark="", photos=None))


@every(timedelta(minutes=5), _("Removing abandoned imports"))
def remove_abandoned() -> None:
    """A confirmed import is never abandoned while a job can still finish it."""
    if not trust.is_trusted():
        return
    working = Q(state__in=RUNNING) if pending_jobs().filter(task=run_imports.name).exists() else Q(pk=None)
    for batch in Import.objects.exclude(touched_at__range=recent(LIFETIME)).exclude(working):
        batch.discard()
