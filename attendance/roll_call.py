"""The fire roll call: who is in, and whom a warden has ticked as safe."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from attendance.models import SafeTick
from attendance.reports.presence import who_is_in
from enrollment.people.locks import lock_people
from enrollment.people.models import PersonQuerySet

# After this a tick no longer counts, so that nobody is safe in a fire because of the last drill.
TICK_LASTS = timedelta(hours=3)


class Line(NamedTuple):
    person_id: int
    name: str
    place_id: int | None
    safe_until: datetime | None


def lines(people: PersonQuerySet, zone: tzinfo) -> Iterator[Line]:
    """Someone who has checked in again since their tick is not safe."""
    inside = who_is_in(zone)
    recent = SafeTick.objects.filter(safe=True, at__gt=timezone.now() - TICK_LASTS)
    ticks = dict(recent.values_list("person", "at"))
    for pk, name in people.values_list("pk", "name"):
        if position := inside.get(pk):
            safe = pk in ticks and position.at is not None and ticks[pk] >= position.at
            yield Line(pk, name, position.place_id, ticks[pk] + TICK_LASTS if safe else None)


@transaction.atomic
def tick(ticks: Mapping[int, tuple[bool, datetime]]) -> None:
    """Stores (safe, time of the tick) by person's id. The tick made last wins, whichever arrives last."""
    existing = lock_people(ticks)
    known = dict(SafeTick.objects.values_list("person", "at"))
    newer = [
        SafeTick(person_id=pk, safe=safe, at=at)
        for pk, (safe, at) in ticks.items()
        if pk in existing and at >= known.get(pk, at)
    ]
    SafeTick.objects.bulk_create(
        newer, update_conflicts=True, unique_fields=["person"], update_fields=["safe", "at"]
    )
