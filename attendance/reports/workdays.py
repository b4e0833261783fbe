"""The date on which a stay counts, and whether it fits a shift. No database."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta, tzinfo

from attendance.models import Direction
from attendance.schedules.timetables import NEAR, Occurrence, Timetable
from attendance.stays import Entry, Stay
from core.local_time import DAY

LONGEST_BREAK = timedelta(hours=2)
# For a shift with no end time, an arrival this near to its start counts: 00:30 is late for 22:00.
REACH = timedelta(hours=6)
# So does coming back within this time of the first arrival.
ASSUMED_LENGTH = timedelta(hours=12)
# A stay that covers under half of a shift needs this much inside it, and at most this much outside.
LEAST_INSIDE, MOST_OUTSIDE = timedelta(minutes=30), timedelta(hours=8)


def workdays(stays: Iterable[Stay], timetable: Timetable, zone: tzinfo) -> Iterator[date]:
    """The workday of each of one person's stays, which come in order.

    It is the date on which the stay's shift began. With no shift, a stay that begins within two hours of the
    last check-out continues that workday. Any other counts on the local date on which it began.
    """
    last_out: tuple[datetime, date] | None = None
    first_arrivals: dict[Occurrence, datetime] = {}
    for stay in stays:
        shift = _shift_with_end(stay, timetable)
        if not shift and stay.began and timetable.without_end:
            shift = _shift_without_end(stay.began, timetable, first_arrivals)
        if shift:
            day = shift.date
        elif last_out and stay.first - last_out[0] <= LONGEST_BREAK:
            day = last_out[1]
        else:
            day = stay.first.astimezone(zone).date()
        if stay.ended:
            last_out = stay.ended, day
        yield day


def is_pause(before: Entry, after: Entry, longest: timedelta) -> bool:
    """Whether the stays on either side of these two neighbouring entries have no bearing on each other."""
    apart = after[0] - before[0]
    one_stay = (before[1], after[1]) == (Direction.IN, Direction.OUT) and apart <= longest
    return apart > LONGEST_BREAK and not one_stay


def fits_no_shift(began: datetime, ended: datetime, timetable: Timetable, zone: tzinfo) -> bool:
    """On a day with shifts, a stay that is neither in one nor close by, such as 17:00 to 08:50."""
    for shift in timetable.with_end.during(began - NEAR, ended + NEAR):
        inside = shift.overlap(began, ended)
        if 2 * inside >= shift.end - shift.start:
            return False
        close_by = shift.start - NEAR <= began and ended <= shift.end + NEAR
        if close_by or (inside >= LEAST_INSIDE and ended - began - inside <= MOST_OUTSIDE):
            return False
    first, last = began.astimezone(zone).date(), ended.astimezone(zone).date()
    that_day = [*timetable.by_date.get(first, ()), *timetable.by_date.get(last, ())]
    # For a shift with no end time, only an overnight stay that began far from its start is a misfit.
    return bool(that_day) and not any(
        first == last or shift.shift.start is None or abs(began - shift.start) <= REACH
        for shift in timetable.without_end.during(began - DAY, ended + REACH)
    )


def _shift_with_end(stay: Stay, timetable: Timetable) -> Occurrence | None:
    began, ended, _forgotten = stay
    if not (began and ended):
        found = timetable.checked_in_for(began) if began else timetable.checked_out_of(stay.first)
        return found[-1] if found else None
    if not (found := timetable.with_end.during(began, ended)):
        return None
    if found[0].date == found[-1].date:
        return found[0]
    return max(found, key=lambda shift: shift.overlap(began, ended))


def _shift_without_end(
    arrived: datetime, timetable: Timetable, first_arrivals: dict[Occurrence, datetime]
) -> Occurrence | None:
    near = timetable.without_end.during(arrived - DAY, arrived + DAY)
    timed = (shift for shift in near if shift.shift.start is not None)
    if not (nearest := min(timed, key=lambda shift: abs(arrived - shift.start), default=None)):
        return None
    if abs(arrived - nearest.start) <= REACH:
        first_arrivals.setdefault(nearest, arrived)
        return nearest
    came_back = nearest in first_arrivals and arrived - first_arrivals[nearest] < ASSUMED_LENGTH
    return nearest if came_back else None
