"""What a camera's visits leave behind: history entries, and check-ins if the camera is set to make them."""

import time
from datetime import datetime, timedelta
from weakref import WeakSet

from django.db import transaction
from django.utils import timezone

from attendance import check_ins
from attendance.models import AttendanceSettings
from devices.cameras.models import Camera
from enrollment.people.models import Person
from recognition.history import Origin
from recognition.models import Recognition
from recognition.visit_log import VisitLog
from vision.decisions import Outcome
from vision.tracking import Tracker, Visit

UNKNOWN_AFTER_SECONDS = 5  # until then, someone who is still in view may yet turn to the camera


class Recorder:
    def __init__(self, camera: Camera) -> None:
        self._log = VisitLog(Origin(Recognition.Source.CAMERA, camera.name), _epoch())
        self._named: WeakSet[Visit] = WeakSet()

    def write(self, camera: Camera, tracker: Tracker, ended: list[Visit], keep_unknown: bool) -> bool:
        """Stores the visits.

        Returns True if one was named or has ended, since that may have queued an event.
        """
        self._log.epoch = epoch = _epoch()  # computed each time, since the clock may have been set
        visits = [*ended, *filter(_is_settled, tracker.in_view)]
        visits = [visit for visit in visits if visit.decision.outcome != Outcome.UNUSABLE]
        newly_named = [visit for visit in visits if visit.person and visit not in self._named]
        for visit in newly_named:
            if visit.person and camera.job != Camera.Job.HISTORY:
                _check_in(camera, visit.person, epoch + timedelta(seconds=visit.start))
            self._named.add(visit)
        if visits:
            self._log.write(tracker.matcher, visits, keep_unknown)
        return bool(newly_named or ended)


def _epoch() -> datetime:
    """When the monotonic clock, by which frames are timed, began."""
    return timezone.now() - timedelta(seconds=time.monotonic())


def _is_settled(visit: Visit) -> bool:
    return bool(visit.person) or (
        not visit.decision.person and visit.end - visit.start > UNKNOWN_AFTER_SECONDS
    )


def _check_in(camera: Camera, person_id: int, at: datetime) -> None:
    lingering = Recognition.objects.filter(
        person=person_id,
        source=Recognition.Source.CAMERA,
        source_name=camera.name,
        at__gte=max(camera.job_since, at - timedelta(days=1)),
        last_seen_at__gt=at - timedelta(minutes=AttendanceSettings.load().repeat_minutes),
    )
    if lingering.exists():
        return
    with transaction.atomic():
        person = Person.objects.locked(person_id)
        if person and person.enrolled_at:  # they may have withdrawn since the frame was matched
            check_ins.record_at_camera(person, camera.device, camera.job, at)
