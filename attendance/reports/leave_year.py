"""The days of leave in this calendar year."""

from collections.abc import Iterable
from operator import attrgetter

from django.utils import timezone

from attendance.reports import one_person
from attendance.reports.leave import ByKind, Taken, added
from attendance.reports.leave_days import covers
from attendance.reports.sheets import Sheet
from attendance.reports.timesheets import Period
from attendance.schedules.models import LeaveKind
from attendance.schedules.rota import Rota
from core.local_time import DAY
from enrollment.people.models import Person

Row = tuple[Person, list[Taken]]


def so_far() -> Period:
    today = timezone.localdate()
    return Period(today.replace(month=1, day=1), today, timezone.get_current_timezone())


def of_person(person: Person) -> list[tuple[LeaveKind, Taken, Taken]]:
    """Each kind that they have, with what is taken and what is still to come."""
    year = so_far()
    taken, ahead = one_person.sheet(person, year).leave, _to_come(person, year)
    kinds = sorted({*taken, *ahead}, key=attrgetter("pk"))
    return [(kind, taken.get(kind, Taken()), ahead.get(kind, Taken())) for kind in kinds]


def table(sheets: Iterable[Sheet]) -> tuple[list[LeaveKind], list[Row]]:
    """The kinds that are offered or were taken, and each person's amount of each."""
    taken = [(_listed(sheet), sheet.leave) for sheet in sheets]
    used = {kind for _person, own in taken for kind in own}
    kinds = [kind for kind in LeaveKind.objects.all() if kind.offered or kind in used]
    return kinds, [(person, [own.get(kind, Taken()) for kind in kinds]) for person, own in taken]


def _listed(sheet: Sheet) -> Person:
    """The sheet's name and reference. After a merge, the id is that of the person who remains."""
    return Person(pk=sheet.owner_id, name=sheet.person.name, reference=sheet.person.reference)


def _to_come(person: Person, year: Period) -> ByKind:
    first, last = year.last + DAY, year.last.replace(month=12, day=31)
    days = covers(Rota(first, last, year.zone).timetables([person]), first, last, year.zone)
    return added(cover.taken() for cover in days.get(person.pk, {}).values())
