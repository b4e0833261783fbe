"""Pairing one person's entries into stays. No database, and no time zone: all times are UTC."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from attendance.models import NEVER, Direction

Entry = tuple[datetime, str]  # time and direction, in the order of `CheckIn.objects.in_order`


class Stay(NamedTuple):
    began: datetime | None  # None for a check-out with no check-in
    ended: datetime | None  # None while it is open, or if the check-out was forgotten


def stays(entries: Iterable[Entry], longest: timedelta) -> Iterator[Stay]:
    """A check-out ends the stay that began at the earliest check-in since the last check-out that is
    at most `longest` before it. So no entry has any effect further away than `longest`.
    """
    arrivals: list[datetime] = []
    for at, direction in entries:
        if direction == Direction.IN:
            arrivals.append(at)
            continue
        for began in arrivals:
            if at - began <= longest:
                yield Stay(began, at)
                break
            yield Stay(began, None)
        else:
            yield Stay(None, at)
        arrivals = []
    for began in arrivals:
        yield Stay(began, None)


def gaps(entries: Sequence[Entry]) -> list[timedelta]:
    """For a check-in, the time to the next check-out; for a check-out, the time since the check-in just
    before it. An entry is part of a complete stay exactly when this is at most the longest stay.
    """
    found = [NEVER] * len(entries)
    first_arrival = 0
    for index, (at, direction) in enumerate(entries):
        if direction == Direction.OUT:
            for arrival in range(first_arrival, index):
                found[arrival] = found[index] = min(at - entries[arrival][0], NEVER)
            first_arrival = index + 1
    return found
