"""Kiosk attempts, frame by frame. An attempt's whole state is in its row, so any process can take a frame."""

from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import check_ins
from attendance.models import How
from core.clock.deadlines import is_recent
from core.storage.durability import without_waiting_for_disk
from core.web.errors import Refusal
from core.web.limits import image_slot
from devices.kiosks import drafts, reviews, signs
from devices.kiosks.models import Kiosk, OpenAttempt
from enrollment.people.models import Person
from recognition import history
from recognition.gallery import live_matcher
from recognition.models import GalleryState, Recognition
from vision.images import decode
from vision.liveness import Attempt, Plan, Reason, State, Step, advance

TRIES_PER_FRAME = 4


@dataclass(frozen=True)
class Answer:
    step: Step
    recorded: check_ins.Recorded | None = None  # once accepted


class _Overtaken(Exception):
    """Another frame or a change to the person got there first. The frame is processed again."""


@without_waiting_for_disk()
def start(kiosk: Kiosk) -> OpenAttempt:
    kiosk.mark_seen()
    return OpenAttempt.objects.create(
        kiosk=kiosk, expires_at=timezone.now() + OpenAttempt.LIFETIME, progress=Attempt(Plan.draw()).to_json()
    )


def take_frame(kiosk: Kiosk, attempt_id: UUID, file: bytes) -> Answer:
    arrived = timezone.now()  # taken first, so that a busy server does not make the turn count as late
    for _try in range(TRIES_PER_FRAME):
        try:
            return _take_frame(kiosk, _open_attempt(kiosk, attempt_id), file, arrived)
        except _Overtaken:
            continue
    raise Refusal("frame_overtaken", _("Send an attempt's frames one after another."), 409)


def close(attempts: QuerySet[OpenAttempt]) -> None:
    """End attempts that nobody finished. Each that saw a face leaves its history entry."""
    attempts.filter(draft="").delete()
    for row in attempts.all():
        with transaction.atomic():
            if row.person_id:
                Person.objects.locked(row.person_id)  # in the order that an erasure takes its locks
            if _unchanged(row).delete()[0] and (entry := drafts.load(row.draft)):
                history.save(entry)


def forget(person_id: int) -> None:
    """Attempts that were following this person start again, and keep nothing of them."""
    OpenAttempt.objects.filter(person=person_id).update(
        progress=Attempt(Plan.draw()).to_json(), draft="", person=None, version=F("version") + 1
    )


def _open_attempt(kiosk: Kiosk, attempt_id: UUID) -> OpenAttempt:
    row = next(iter(OpenAttempt.objects.filter(pk=attempt_id)), None)
    if row and row.kiosk_id == kiosk.pk and is_recent(row.expires_at - row.LIFETIME, row.LIFETIME):
        return row
    raise Refusal("attempt_over", _("This attempt has ended or expired. Start another."), 404)


def _take_frame(kiosk: Kiosk, row: OpenAttempt, file: bytes, arrived: datetime) -> Answer:
    state = GalleryState.load()
    matcher = live_matcher(state, for_kiosk=True)
    before = Attempt.from_json(row.progress)
    with image_slot("kiosks"):
        photo = decode(file)
        step = advance(signs.setting_for(kiosk, matcher), before, photo, arrived.timestamp())
        if step.face is None and before.box is None:
            return Answer(step)
        entry = drafts.revise(row.draft, kiosk, matcher, photo, before, step, state.keep_unknown_faces)
    if step.finished:
        assert entry
        return _finish(kiosk, row, step, entry)
    _store(row, step, entry)
    return Answer(step)


@without_waiting_for_disk()
def _store(row: OpenAttempt, step: Step, entry: Recognition | None) -> None:
    changes: dict[str, Any] = {"progress": step.attempt.to_json(), "version": row.version + 1}
    # A lone statement holds SQLite's lock for the shortest time, so most frames open no transaction.
    with transaction.atomic() if entry else nullcontext():
        if entry:
            person = _lock_subject(entry)
            changes |= {"draft": drafts.dump(entry), "person": person and person.pk}
        if not _unchanged(row).update(**changes):
            raise _Overtaken


@transaction.atomic
def _finish(kiosk: Kiosk, row: OpenAttempt, step: Step, entry: Recognition) -> Answer:
    person = _lock_subject(entry)
    if not _unchanged(row).delete()[0]:
        raise _Overtaken
    history.save(entry)
    if person and step.reason is Reason.FAKE:
        reviews.refused(kiosk, person, timezone.now(), step.doubts, step.strip)
    if step.state is not State.ACCEPTED:
        return Answer(step)
    assert person
    recorded = check_ins.record_at_kiosk(
        person, mode=kiosk.mode, how=How.FACE, device=kiosk.device, doubts=step.doubts
    )
    if step.doubts and not recorded.repeated:
        reviews.doubted(kiosk, recorded.check_in, step.strip)
    return Answer(step, recorded)


def _lock_subject(entry: Recognition) -> Person | None:
    """The person whom the entry is about. They may have left the gallery since the frame was matched."""
    if not (person_id := entry.person_id or entry.nearest_id):
        return None
    person = Person.objects.locked(person_id)
    if not (person and person.is_active and person.enrolled_at):
        raise _Overtaken
    return person


def _unchanged(row: OpenAttempt) -> QuerySet[OpenAttempt]:
    return OpenAttempt.objects.filter(pk=row.pk, version=row.version)
