"""The dates on which people's leave and excused days count."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, tzinfo

from django.db.models import F

from attendance.reports.leave import Cover
from attendance.schedules.models import Closure, Excuse, Shift
from attendance.schedules.rota import about, by_person
from attendance.schedules.timetables import Timetable
from core.local_time import DAY, LATEST, dates, midnight
from enrollment.people.models import Membership

SATURDAY = 5


def covers(
    timetables: dict[int, Timetable], first: date, last: date, zone: tzinfo
) -> dict[int, dict[date, Cover]]:
    """By person's id, the dates in this range on which they would work, but are excused or on leave."""
    rows = Excuse.objects.between(first, last).filter(about(timetables))
    in_order = rows.select_related("kind").order_by(F("kind").asc(nulls_last=True), "pk")
    excuses = [one for one in in_order if one.person_id in timetables]
    on_leave = {one.person_id for one in excuses if one.kind_id}
    rostered = _rostered(on_leave, first, last, zone) if on_leave else {}
    closed = _closed(first, last) if on_leave else set()
    found: dict[int, dict[date, list[Excuse]]] = defaultdict(lambda: defaultdict(list))
    for excuse in excuses:
        pk = excuse.person_id
        for day in dates(max(first, excuse.first), min(last, excuse.last)):
            if day in timetables[pk].by_date or (
                excuse.kind_id
                and day not in closed
                and _counts_without_shifts(excuse, day)
                and not any(since <= day <= until for since, until in rostered.get(pk, ()))
            ):
                found[pk][day].append(excuse)
    return {
        pk: {day: Cover(own, timetables[pk].by_date.get(day, ())) for day, own in days.items()}
        for pk, days in found.items()
    }


def _counts_without_shifts(excuse: Excuse, day: date) -> bool:
    """Someone with no shifts is taken to work Monday to Friday, unless their leave is for a weekend alone."""
    weekend_alone = excuse.first.weekday() >= SATURDAY and excuse.last.weekday() >= SATURDAY
    return day.weekday() < SATURDAY or (weekend_alone and excuse.last - excuse.first <= DAY)


def _rostered(
    person_ids: Collection[int], first: date, last: date, zone: tzinfo
) -> dict[int, list[tuple[date, date]]]:
    """By person's id, the ranges of dates in which they have shifts. There, a day without one is free."""
    shifts = Shift.objects.between(first, last)
    own = shifts.filter(about(person_ids)).values_list("person", "first", "last")
    stretches = [(person, since, until or LATEST) for person, since, until in own]
    of_groups = by_person(
        shifts.exclude(group=None).values_list("group", "first", "last").order_by().distinct()
    )
    members = Membership.objects.during(midnight(first, zone), midnight(last + DAY, zone))
    for member in members.filter(about(person_ids)):
        joined = member.since.astimezone(zone).date()
        left = member.until.astimezone(zone).date() if member.until else LATEST
        stretches += [
            (member.person_id, max(since, joined), min(until or LATEST, left))
            for since, until in of_groups.get(member.group_id, ())
        ]
    return by_person(stretches)


def _closed(first: date, last: date) -> set[date]:
    rows = Closure.objects.between(first, last).filter(group=None)
    return {day for row in rows for day in dates(max(first, row.first), min(last, row.last))}
