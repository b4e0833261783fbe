"""Shifts on their dates, and finding those near a time. No database; all times are UTC."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter

from attendance.schedules.models import Shift
from core.local_time import DAY, MINUTE, midnight, moment

# A check-in this long before a shift is for that shift, and a check-out this long after it is from it.
NEAR = timedelta(hours=2)
# A check-in during one lesson is for the next if that starts this soon.
CHANGEOVER = timedelta(minutes=15)

_moment, _midnight = lru_cache(4096)(moment), lru_cache(4096)(midnight)


@dataclass(slots=True, eq=False)
class Occurrence:
    """One shift on one date. Everyone who is expected at it shares the object."""

    shift: Shift
    date: date
    start: datetime  # with no start time, the beginning of the day
    end: datetime  # with no end time, the end of the day
    late_from: datetime  # with no start time, the end of the day
    early_before: datetime  # leaving before this is leaving early

    def overlap(self, began: datetime, ended: datetime) -> timedelta:
        return min(ended, self.end) - max(began, self.start)


def on_date(shift: Shift, day: date, zone: tzinfo) -> Occurrence:
    day_ends = _midnight(day + DAY, zone)
    if shift.start is None:
        start = _midnight(day, zone)
        return Occurrence(shift, day, start, day_ends, day_ends, start)
    start, grace = _moment(day, shift.start, zone), MINUTE * shift.grace_minutes
    late_from = start + grace + MINUTE  # pages show whole minutes, so the last one counts in full
    if shift.end is None:
        return Occurrence(shift, day, start, day_ends, late_from, start)
    # When the clocks skip its start, a short shift would end before it began.
    end = max(_moment(day if shift.end > shift.start else day + DAY, shift.end, zone), start + MINUTE)
    return Occurrence(shift, day, start, end, min(late_from, end), end - grace)


class Occurrences:
    """Occurrences in the order of their starts, searchable by time."""

    def __init__(self, in_order: list[Occurrence]) -> None:
        self._all = in_order
        self._starts = [occurrence.start for occurrence in in_order]
        ends = [occurrence.end for occurrence in in_order]
        self._latest_ends = list(accumulate(ends, max))
        self._nested = ends != self._latest_ends

    def __bool__(self) -> bool:
        return bool(self._all)

    def during(self, began: datetime, ended: datetime) -> list[Occurrence]:
        """Those that end after `began` and start before `ended`."""
        near = self._all[bisect_right(self._latest_ends, began) : bisect_left(self._starts, ended)]
        return [occurrence for occurrence in near if occurrence.end > began] if self._nested else near


class Timetable:
    """The shifts at which one person is expected."""

    def __init__(self, occurrences: Iterable[Occurrence]) -> None:
        in_order = sorted(occurrences, key=attrgetter("start", "end", "shift.id"))
        self.with_end = Occurrences([one for one in in_order if one.shift.end is not None])
        self.without_end = Occurrences([one for one in in_order if one.shift.end is None])
        by_date = defaultdict(list)
        for occurrence in in_order:
            by_date[occurrence.date].append(occurrence)
        self.by_date: dict[date, list[Occurrence]] = dict(by_date)

    def checked_in_for(self, at: datetime) -> list[Occurrence]:
        """The shift that a check-in is for. Only shifts that overlap each other share one."""
        near = self.with_end.during(at, at + NEAR + MINUTE)
        others = set()
        for index, earlier in enumerate(near):
            for later in near[index + 1 :]:
                if later.start >= earlier.end:
                    changing_over = later.start - at <= min(CHANGEOVER, at - earlier.start)
                    others.add(earlier if changing_over else later)
        return [occurrence for occurrence in near if occurrence not in others]

    def checked_out_of(self, at: datetime) -> list[Occurrence]:
        """The shifts that were running at a check-out, or else the one that had just ended."""
        near = self.with_end.during(at - NEAR, at)
        return [occurrence for occurrence in near if occurrence.end >= at] or near[-1:]
