"""Pairing one person's entries into stays. No database, and no time zone: all times are UTC."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from attendance.models import NEVER, Direction

Entry = tuple[datetime, str]  # time and direction, in the order of `CheckIn.objects.in_order`
Counted = tuple[datetime, datetime]  # the beginning and end of a whole stay
OUT = Direction.OUT.value  # looked up once, and not for each of a million entries

# Check-ins this close are one arrival. Further apart, the person left between them and nobody knows when.
SAME_ARRIVAL = timedelta(hours=1)
LEFT_UNSEEN = 2 * NEVER  # the gap of a check-in that a later arrival follows, with no check-out between


class Stay(NamedTuple):
    began: datetime | None  # None for a check-out with no check-in
    ended: datetime | None  # None while it is open, or if the check-out was forgotten
    forgotten: bool = False  # a later entry shows that it is no longer open

    @property
    def first(self) -> datetime:
        """The time of its first entry."""
        at = self.began or self.ended
        assert at
        return at


def stays(entries: Sequence[Entry], longest: timedelta) -> Iterator[Stay]:
    """A check-out ends the stay that began at the earliest check-in with a gap of at most `longest`.
    So an entry never changes hours that are more than `longest` away from it.
    """
    began = None
    for (at, direction), gap in zip(entries, gaps(entries), strict=True):
        if direction == OUT:
            yield Stay(began, at)
            began = None
        elif gap <= longest:
            began = began or at
        else:
            yield Stay(at, None, forgotten=gap != NEVER)


def without(stay: Stay, counted: Sequence[Counted]) -> Iterator[Stay]:
    """The parts of the stay that lie outside the `counted` times."""
    began, ended, _forgotten = stay
    if began and ended:
        for since, until in counted:
            if since < ended and began < until:
                for part in ((began, since), (until, ended)):
                    yield from without(Stay(*part), counted) if part[0] < part[1] else ()
                return
    yield stay


def gaps(entries: Iterable[Entry]) -> list[timedelta]:
    """For a check-in, the time to the next check-out; for a check-out, the time since the check-in just
    before it. An entry is part of a complete stay exactly when this is at most the longest stay.
    """
    found: list[timedelta] = []
    arrivals: deque[tuple[int, datetime]] = deque()
    for index, (at, direction) in enumerate(entries):
        found.append(NEVER)
        if direction == OUT:
            while arrivals:
                arrival, began = arrivals.popleft()
                found[arrival] = found[index] = min(at - began, NEVER)
        else:
            while arrivals and at - arrivals[0][1] > SAME_ARRIVAL:
                found[arrivals.popleft()[0]] = LEFT_UNSEEN
            arrivals.append((index, at))
    return found
