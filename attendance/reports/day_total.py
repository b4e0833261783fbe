"""The total that a kiosk shows at a check-out."""

from attendance.models import AttendanceSettings, CheckIn, Direction
from attendance.reports.live import LivePeriod
from core.local_time import DAY
from core.models import Site


def minutes_at(check_out: CheckIn) -> int | None:
    """The minutes of this check-out's workday. None if it ends no stay, as when the check-in is missing."""
    if check_out.direction != Direction.OUT:
        return None
    zone, longest = Site.load().zone, AttendanceSettings.load().longest_stay
    first, last = (at.astimezone(zone).date() for at in (check_out.at - longest - DAY, check_out.at + DAY))
    [sheet] = LivePeriod(first, last, zone).sheets([check_out.person])
    for day in sheet.days.values():
        if any(stay.began and stay.ended == check_out.at for stay in day.stays):
            return day.minutes
    return None
