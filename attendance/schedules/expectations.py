"""Who was expected when: schedules, less closed dates, excused days and the time before and after."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta, tzinfo
from functools import cache
from typing import Any, NamedTuple

from attendance.models import Closure, Excuse, InactiveStretch, Joining, Schedule
from core.local_time import DAY, midnight, moment
from enrollment.people.models import Group, Person

MINUTE = timedelta(minutes=1)


class Due(NamedTuple):
    """One group's expectation on one day."""

    late_from: datetime  # with no start time, the end of the day
    start: datetime  # with no start time, the beginning of the day
    day_ends: datetime
    timed: bool


def by_person(rows: Iterable[tuple[Any, ...]]) -> dict[int, list[Any]]:
    """Rows that begin with a person's id, grouped by it."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[0]].append(row[1:])
    return grouped


class Expectations:
    """Answers for these people from a fixed number of queries. With `group`, by its schedule alone."""

    def __init__(self, people: Sequence[Person], zone: tzinfo, group: Group | None = None) -> None:
        self.zone = zone
        self.schedules = defaultdict(list)
        for schedule in (group.schedules if group else Schedule.objects).order_by("-since"):
            self.schedules[schedule.group_id].append(schedule)
        self.closures = list(Closure.objects.values_list("group", "first", "last"))
        theirs = {"person__in": [person.pk for person in people]}
        scheduled = {"group__in": list(self.schedules), **theirs}
        self.groups = by_person(
            Person.groups.through.objects.filter(**scheduled).values_list("person", "group")
        )
        joinings = Joining.objects.filter(**scheduled).values_list("person", "group", "at")
        self.joined = {(person, group): at for person, group, at in joinings}
        self.excuses = by_person(Excuse.objects.filter(**theirs).values_list("person", "first", "last"))
        self.inactive = by_person(
            InactiveStretch.objects.filter(**theirs).values_list("person", "since", "until")
        )
        self._of_group = cache(self._group_due)

    def due(self, person: Person, day: date) -> Due | None:
        """The earliest expectation of their groups. Excused days are not taken off: see `excused`."""
        earliest = None
        for (group,) in self.groups.get(person.pk, ()):
            due = self._of_group(group, day)
            if due and (not earliest or due < earliest) and self._belonged(person, group, due):
                earliest = due
        return earliest

    def excused(self, person: Person, day: date) -> bool:
        return any(first <= day <= last for first, last in self.excuses.get(person.pk, ()))

    def _belonged(self, person: Person, group: int, due: Due) -> bool:
        """From the start to the end of that day, so the day of a change never counts against them."""
        if max(person.created_at, self.joined.get((person.pk, group), person.created_at)) > due.start:
            return False
        if person.deactivated_at and person.deactivated_at < due.day_ends:
            return False
        stretches = self.inactive.get(person.pk)
        return not stretches or not any(
            since < due.day_ends and until > due.start for since, until in stretches
        )

    def _group_due(self, group: int, day: date) -> Due | None:
        schedule = next((schedule for schedule in self.schedules[group] if schedule.since <= day), None)
        if not schedule or day.weekday() not in schedule.weekdays:
            return None
        if any(closed in (None, group) and first <= day <= last for closed, first, last in self.closures):
            return None
        day_ends = midnight(day + DAY, self.zone)
        if schedule.start is None:
            return Due(day_ends, midnight(day, self.zone), day_ends, timed=False)
        start = moment(day, schedule.start, self.zone)
        # Pages show whole minutes, so the last minute of grace counts in full.
        return Due(start + MINUTE * (schedule.grace_minutes + 1), start, day_ends, timed=True)
