"""Finding the stays that fit no shift. They depend on the shifts, so no index can hold them."""

from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple

from django.db import transaction

from attendance.models import AcceptedStay, CheckIn, CheckInQuerySet, Direction
from attendance.reports.workdays import fits_no_shift
from attendance.schedules.rota import Rota, about
from core.accounts import audit
from core.local_time import DAY, FIRST_MOMENT, LAST_MOMENT, midnight
from enrollment.people.models import Person

ARRIVALS_AT_ONCE = 2000
MOST_LISTED = 200


class Misfit(NamedTuple):
    check_in: int
    person: Person
    began: datetime
    ended: datetime


def latest(entries: CheckInQuerySet, longest: timedelta, zone: tzinfo) -> tuple[list[Misfit], date | None]:
    """The misfits among the newest of these entries, and the latest date that was not searched, if any."""
    arrivals, unsearched = entries.valid().filter(direction=Direction.IN).order_by("-at"), None
    # With no bounds on the time, SQLite would read and sort every entry.
    times = arrivals.filter(at__range=(FIRST_MOMENT, LAST_MOMENT)).values_list("at", flat=True)
    if oldest := times[ARRIVALS_AT_ONCE : ARRIVALS_AT_ONCE + 1]:
        unsearched = oldest[0].astimezone(zone).date() - DAY
        # This bound comes first, since of two lower bounds SQLite seeks only to the first.
        arrivals = CheckIn.objects.filter(at__gte=midnight(unsearched + DAY, zone)) & arrivals
    # Of several check-ins before one check-out, the earliest begins the stay.
    stays = {
        (person, at + gap): (pk, at)
        for pk, person, at, gap in arrivals.values_list("pk", "person", "at", "gap")
        if gap <= longest
    }
    if not stays:
        return [], unsearched
    known = Person.objects.filter(about({person for person, _ended in stays}, "pk"))
    people = known.order_by().in_bulk()
    first, last = min(at for _pk, at in stays.values()), max(ended for _person, ended in stays)
    rota = Rota(first.astimezone(zone).date() - 2 * DAY, last.astimezone(zone).date() + DAY, zone)
    timetables = rota.timetables(list(people.values()))
    accepted = set(AcceptedStay.objects.values_list("check_in", flat=True))
    found = [
        Misfit(pk, people[person], began, ended)
        for (person, ended), (pk, began) in stays.items()
        if pk not in accepted and fits_no_shift(began, ended, timetables[person], zone)
    ]
    if len(found) > MOST_LISTED:
        unsearched = found[MOST_LISTED].began.astimezone(zone).date()
    return found[:MOST_LISTED], unsearched


@transaction.atomic
def accept(check_in: CheckIn, actor: object) -> None:
    Person.objects.require(check_in.person_id)
    if AcceptedStay.objects.get_or_create(check_in=check_in)[1]:
        audit.record(
            actor, audit.Action.CHANGED_CHECK_IN, check_in.person_id, f"accepted entry {check_in.pk}"
        )
