"""Who is expected when: their groups' shifts and their own, less closed dates and cancellations."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, tzinfo
from functools import cached_property
from typing import Any

from django.db.models import Q

from attendance.schedules.models import Cancellation, Closure, InactiveStretch, Shift
from attendance.schedules.timetables import Occurrence, Timetable, on_date
from core.local_time import DAY, LAST_MOMENT, dates, midnight
from enrollment.people.models import Membership, Person

NO_SHIFTS = Timetable([])
MANY_PEOPLE = 500

Span = tuple[int, datetime, datetime]  # a group, and from when until when someone was in it


def by_person(rows: Iterable[tuple[Any, ...]]) -> dict[int, list[Any]]:
    """Rows that begin with a person's id, grouped by it."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[0]].append(row[1:])
    return grouped


def about(person_ids: Collection[int], field: str = "person") -> Q:
    """A filter for these people's rows. For many people it lets everyone's through, which is quicker."""
    return Q(**{f"{field}__in": person_ids} if len(person_ids) < MANY_PEOPLE else {f"{field}__isnull": False})


class Rota:
    """The shifts of a range of dates, both included. Each group's are worked out once, and cached."""

    def __init__(self, first: date, last: date, zone: tzinfo) -> None:
        self.first, self.last, self.zone = first, last, zone
        self._begins, self._ends = midnight(first, zone), midnight(last + DAY, zone)
        self._of_group: dict[int, list[Occurrence]] = {}
        self._shared: dict[tuple[Span, ...], Timetable] = {}

    def planned(self, shift: Shift) -> list[Occurrence]:
        """The shift on each of its dates in the range, even if that is cancelled or closed."""
        days = shift.dates(self.first, self.last)
        return [on_date(shift, day, self.zone) for day in days]

    def is_closed(self, occurrence: Occurrence) -> bool:
        """A shift that someone took over in a swap follows the group that it came from."""
        shift = occurrence.shift
        group, archived_at = self._origins.get(shift.id) or (shift.group_id, None)
        closed = self._closed_for.get(occurrence.date, ())
        return None in closed or group in closed or bool(archived_at and archived_at <= occurrence.start)

    def is_cancelled(self, occurrence: Occurrence, person_id: int | None = None) -> bool:
        return (occurrence.shift.id, occurrence.date) in self._cancelled.get(person_id, ())

    def timetables(self, people: Sequence[Person]) -> dict[int, Timetable]:
        """By person's id, from a fixed number of queries."""
        ids = [person.pk for person in people]
        spans = self._spans(ids)
        new_groups = {span[0] for own in spans.values() for span in own} - self._of_group.keys()
        self._of_group |= {group: [] for group in new_groups}
        personal: dict[int | None, list[Occurrence]] = defaultdict(list)
        shifts = Shift.objects.between(self.first, self.last)
        for shift in shifts.filter(Q(group__in=new_groups) | about(ids)):
            held = (one for one in self.planned(shift) if not (self.is_closed(one) or self.is_cancelled(one)))
            (self._of_group[shift.group_id] if shift.group_id else personal[shift.person_id]).extend(held)
        if not (personal or any(self._of_group.values())):
            return dict.fromkeys(ids, NO_SHIFTS)
        stretches = InactiveStretch.objects.filter(about(ids), until__gt=self._begins)
        inactive = by_person(stretches.values_list("person", "since", "until"))
        for person in people:
            if person.deactivated_at:
                inactive[person.pk].append((person.deactivated_at, LAST_MOMENT))
        return {
            pk: self._timetable(pk, tuple(spans.get(pk, ())), personal.get(pk, []), inactive.get(pk, []))
            for pk in ids
        }

    def _timetable(
        self,
        person_id: int,
        spans: tuple[Span, ...],
        personal: list[Occurrence],
        inactive: list[tuple[datetime, datetime]],
    ) -> Timetable:
        if not (personal or inactive or person_id in self._cancelled):
            if spans not in self._shared:
                self._shared[spans] = Timetable(self._of_member(spans))
            return self._shared[spans]
        # A shift during which they were deactivated never counts against them.
        return Timetable(
            one
            for one in (*self._of_member(spans), *personal)
            if not self.is_cancelled(one, person_id)
            and not any(since < one.end and until > one.start for since, until in inactive)
        )

    def _of_member(self, spans: tuple[Span, ...]) -> set[Occurrence]:
        """A shift counts for those who were in its group when it started."""
        return {
            one
            for group, since, until in spans
            for one in self._of_group[group]
            if since <= one.start < until
        }

    def _spans(self, person_ids: list[int]) -> dict[int, list[Span]]:
        """Their memberships, cut to the range. Classmates then have equal spans, and share a timetable."""
        rows = Membership.objects.during(self._begins, self._ends).filter(about(person_ids))
        return by_person(
            (person, group, max(since, self._begins), min(until or self._ends, self._ends))
            for person, group, since, until in rows.values_list("person", "group", "since", "until")
        )

    @cached_property
    def _closed_for(self) -> dict[date, set[int | None]]:
        """Groups' ids by date; None stands for everyone."""
        closed: dict[date, set[int | None]] = defaultdict(set)
        closures = Closure.objects.between(self.first, self.last)
        for group, first, last in closures.values_list("group", "first", "last"):
            for day in dates(max(first, self.first), min(last, self.last)):
                closed[day].add(group)
        return closed

    @cached_property
    def _origins(self) -> dict[int, tuple[int | None, datetime | None]]:
        """By the id of each moved or swapped shift: the group of the original, and when that was archived."""
        singles = Shift.objects.between(self.first, self.last).exclude(instead_of=None)
        rows = singles.values_list("pk", "instead_of__shift__group", "instead_of__shift__group__archived_at")
        return {pk: (group, archived_at) for pk, group, archived_at in rows if group}

    @cached_property
    def _cancelled(self) -> dict[int | None, set[tuple[int, date]]]:
        """By person's id; None stands for everyone."""
        cancelled: dict[int | None, set[tuple[int, date]]] = defaultdict(set)
        rows = Cancellation.objects.filter(date__range=(self.first, self.last))
        for person, shift, day in rows.values_list("person", "shift", "date"):
            cancelled[person].add((shift, day))
        return cancelled
