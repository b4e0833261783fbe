"""A lesson's register, taken from photos of the class. Only the marks are stored."""

import io
from collections.abc import Collection, Mapping
from datetime import date, tzinfo
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from attendance.reports.live import LivePeriod
from attendance.reports.marks import ATTENDED, Mark
from attendance.schedules import set_marks
from attendance.schedules.models import Shift, ShiftQuerySet, Status
from attendance.schedules.rota import Rota
from attendance.schedules.timetables import Occurrence
from core.web.limits import image_slot
from enrollment.people.locks import lock_people
from enrollment.people.models import Membership, Person, PersonQuerySet
from recognition.gallery import live_matcher
from recognition.pictures import data_url, jpeg_url
from vision.classroom import ClassMatcher, in_photo, in_video, stood_upright
from vision.images import decode
from vision.video import SHORT_SECONDS, is_video, read_video

PICTURE_SIDE = 1280


class Pupil(NamedTuple):
    person: Person
    lesson: Occurrence
    mark: Mark  # as the register has it now

    @property
    def attended(self) -> bool:
        return self.mark.status in ATTENDED

    @property
    def choices(self) -> list[Status]:
        """The marks for present, late and not there. "Left early" and "excused" keep their place."""
        status = self.mark.status
        there = status if status == Status.LEFT_EARLY else Status.PRESENT
        return [there, Status.LATE, status if status == Status.EXCUSED else Status.ABSENT]

    @property
    def unless_found(self) -> Status:
        return self.mark.status if self.attended else self.choices[-1]

    @property
    def if_found(self) -> Status:
        return self.mark.status if self.attended else Status.PRESENT


def lessons(shifts: ShiftQuerySet, day: date, zone: tzinfo) -> list[Occurrence]:
    """The groups' shifts that take place on a date, by their start."""
    rota, of_groups = Rota(day, day, zone), shifts.between(day, day).exclude(group=None)
    planned = [one for shift in of_groups.select_related("group") for one in rota.planned(shift)]
    held = [one for one in planned if not (rota.is_closed(one) or rota.is_cancelled(one))]
    return sorted(held, key=lambda one: (one.start, str(one.shift.group)))


def pupils(shift: Shift, day: date, people: PersonQuerySet, zone: tzinfo) -> list[Pupil]:
    """The people who have a mark for this lesson on that day. For a future day, nobody."""
    period = LivePeriod(day, day, zone)
    members = Membership.objects.during(period.begins, period.ends).filter(group=shift.group_id)
    return [
        Pupil(sheet.person, lesson, mark)
        for sheet in period.sheets(list(people.filter(pk__in=members.values("person"))))
        if day in sheet.days
        for lesson, mark in sheet.days[day].marks.items()
        if lesson.shift.pk == shift.pk
    ]


def look(file: bytes, members: Collection[int]) -> dict[str, Any]:
    """The faces in a photo or a short video, with pictures for the page to show."""
    matcher = ClassMatcher.of(live_matcher(for_kiosk=True), members)  # it leads to marks, so never lenient
    with image_slot():
        if is_video(file):
            seen, shown = in_video(matcher, read_video(io.BytesIO(file), max_seconds=SHORT_SECONDS)), {}
        else:
            photo = decode(file)
            photo, seen = stood_upright(photo, in_photo(matcher, photo))
            shown = {"picture": data_url(photo, PICTURE_SIDE), "width": photo.width, "height": photo.height}
    faces = [
        {"portrait": jpeg_url(one.portrait), "box": one.box, "person": one.person, "guess": one.guess}
        for one in seen
    ]
    return shown | {"faces": faces}


@transaction.atomic
def save(chosen: Mapping[Pupil, Status], actor: object) -> None:
    """Sets only the marks that differ from the register's. The others go on following the check-ins."""
    existing = lock_people(pupil.person.pk for pupil in chosen)
    for pupil, status in chosen.items():
        if pupil.person.pk in existing and status != pupil.mark.status:
            set_marks.save(pupil.person, pupil.lesson, status, _("Register taken in the lesson"), actor)
