"""Whether someone at an in-and-out kiosk is arriving or leaving. No database."""

from datetime import datetime, timedelta

from attendance.models import Direction
from attendance.schedules.timetables import NEAR, Timetable

# Someone who checked in longer ago than this, and is back as their shift starts, forgot to check out.
WENT_HOME = timedelta(hours=6)
LAST_PART = timedelta(hours=1)  # a shift is "ending" in its last quarter, but for no longer than this


def guess(
    at: datetime, last_entry: datetime | None, inside: bool, elsewhere: bool, own: Timetable
) -> Direction:
    """They do the opposite of what they last did, unless their shifts or the place say otherwise.

    `inside`: their last entry is a check-in that is still open. `elsewhere`: it was at another place.
    """
    ending = [
        shift
        for shift in own.with_end.during(at - NEAR, at + LAST_PART)
        if at >= shift.end - min(LAST_PART, (shift.end - shift.start) / 4)
    ]
    around = [*own.with_end.during(at, at + NEAR), *own.without_end.during(at, at + NEAR)]
    starting = [shift for shift in around if shift.shift.start is not None and at - shift.start <= NEAR]
    starting = [shift for shift in starting if shift not in ending]
    if inside and last_entry:
        went_home = at - last_entry > WENT_HOME and any(
            shift is own.by_date[shift.date][0] for shift in starting
        )
        return Direction.IN if (went_home or elsewhere) and not ending else Direction.OUT
    if ending and not starting:
        day_began = own.by_date[ending[-1].date][0].start - NEAR
        if not last_entry or last_entry < day_began:
            return Direction.OUT  # they missed the check-in
    return Direction.IN
