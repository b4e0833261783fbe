"""Keeping `CheckIn.gap` up to date, so that an index finds incomplete entries. Callers lock the people."""

from collections import defaultdict
from datetime import datetime
from functools import reduce
from operator import or_

from django.db.models import OuterRef, Q, Subquery

from attendance.models import CheckIn, Direction
from attendance.schedules.rota import by_person
from attendance.stays import gaps
from core.local_time import FIRST_MOMENT, LAST_MOMENT
from enrollment.people.models import Person


def refresh_all(person_id: int) -> None:
    _refresh({person_id: (FIRST_MOMENT, LAST_MOMENT)})


def refresh_around(at: datetime, person_ids: list[int]) -> None:
    departures = CheckIn.objects.valid().filter(person=OuterRef("pk"), direction=Direction.OUT).values("at")
    bounds = Person.objects.filter(pk__in=person_ids).values_list(
        "pk",
        Subquery(departures.filter(at__lt=at).order_by("-at")[:1]),
        Subquery(departures.filter(at__gt=at).order_by("at")[:1]),
    )
    _refresh({pk: (before or FIRST_MOMENT, after or LAST_MOMENT) for pk, before, after in bounds})


def _refresh(stretches: dict[int, tuple[datetime, datetime]]) -> None:
    """Each person's stretch runs from just after one check-out to just after another."""
    within = reduce(or_, (Q(person=pk, at__range=ends) for pk, ends in stretches.items()))
    entries = CheckIn.objects.valid().filter(within).in_order("person_id")
    changed = defaultdict(list)
    for person_id, rows in by_person(entries.values_list("person", "at", "direction", "pk", "gap")).items():
        first, last = stretches[person_id]
        own = [row for row in rows if row[:2] not in ((first, Direction.OUT), (last, Direction.IN))]
        for (*_entry, pk, stored), gap in zip(own, gaps([row[:2] for row in own]), strict=True):
            if gap != stored:
                changed[gap].append(pk)
    for gap, ids in changed.items():
        CheckIn.objects.filter(pk__in=ids).update(gap=gap)
