"""One workday's paid, overtime, night and holiday minutes. No database.

Times are whole minutes since 1970 in UTC, so that seconds are dropped as they are on the pages.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from functools import lru_cache
from typing import NamedTuple

from attendance.schedules.timetables import Occurrence
from attendance.stays import Stay
from core.local_time import MINUTE

MINUTES_PER_DAY = 24 * 60
FIRST_DAY = date(1970, 1, 1).toordinal()

Span = tuple[int, int]  # its first minute, and the one after its last


@dataclass(frozen=True, slots=True)
class Rules:
    """A group's rules from a date. Lengths are in minutes."""

    group: str
    first: date
    break_after: int | None = None
    break_minutes: int | None = None
    daily_overtime_after: int | None = None
    weekly_overtime_after: int | None = None
    night_start: time | None = None
    night_end: time | None = None
    public_holidays: bool = False
    round_to: int | None = None
    from_shift_start: bool = False

    @property
    def are_off(self) -> bool:
        return self == Rules(self.group, self.first)


class Pay(NamedTuple):
    """Every step from a day's stays to its figures. Closed periods store these in this order."""

    spans: list[Span]  # the time that counts
    rounding: int  # gained, or if negative lost
    before_shift: int
    punched_break: int
    unpaid_break: int
    paid: int
    daily_overtime: int
    earlier_in_week: int  # paid on the week's earlier days, less their daily overtime
    weekly_overtime: int
    night: int
    holiday: int


def work_out(
    stays: Iterable[Stay],
    shifts: Sequence[Occurrence],
    rules: Rules,
    earlier_in_week: int,
    holidays: Collection[date],
    zone: tzinfo,
) -> Pay:
    punched = [(_minute(began), _minute(ended)) for began, ended, _forgotten in stays if began and ended]
    rounded = punched
    if step := rules.round_to:
        rounded = [(_nearest(began, step, zone), _nearest(ended, step, zone)) for began, ended in punched]
    from_start = [_from_shift_start(span, shifts) for span in rounded] if rules.from_shift_start else rounded
    spans = [(began, ended) for began, ended in from_start if began < ended]
    worked = _length(spans)

    # A break is as long as it was punched: rounding neither makes one nor takes it away.
    punched_break = 0
    if len(spans) > 1:
        kept = [span for span, (began, ended) in zip(punched, from_start, strict=True) if began < ended]
        punched_break = kept[-1][1] - kept[0][0] - _length(kept)
    break_due = (rules.break_minutes or 0) if worked > (rules.break_after or 0) else 0
    unpaid_break = min(max(break_due - punched_break, 0), worked)
    paid = worked - unpaid_break

    daily = _past(paid, rules.daily_overtime_after)
    weekly = min(paid - daily, _past(earlier_in_week + paid - daily, rules.weekly_overtime_after))

    night = holiday = 0
    for span in spans if rules.night_start is not None or rules.public_holidays else ():
        for part in _on_the_clock(span, zone):
            night += _at_night(part, rules)
            holiday += _on_dates(part, holidays) if rules.public_holidays else 0
    return Pay(
        spans=spans,
        rounding=_length(rounded) - _length(punched),
        before_shift=_length(rounded) - worked,
        punched_break=punched_break,
        unpaid_break=unpaid_break,
        paid=paid,
        daily_overtime=daily,
        earlier_in_week=earlier_in_week,
        weekly_overtime=weekly,
        # Nobody knows when an unpaid break was taken, so it comes out of the other minutes first.
        night=min(night, paid),
        holiday=min(holiday, paid),
    )


def moment_of(minute: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + minute * MINUTE


def _minute(at: datetime) -> int:
    return int(at.timestamp() // 60)


def _length(spans: list[Span]) -> int:
    total = 0
    for began, ended in spans:  # quicker than `sum` for the usual one or two
        total += ended - began
    return total


def _past(minutes: int, limit: int | None) -> int:
    return 0 if limit is None else max(minutes - limit, 0)


def _nearest(minute: int, step: int, zone: tzinfo) -> int:
    """On the site's clock. Halfway goes to the later time."""
    past = (minute + _offset(minute, zone)) % step
    return minute - past + (step if 2 * past >= step else 0)


def _from_shift_start(span: Span, shifts: Sequence[Occurrence]) -> Span:
    """From the start of the first shift that was not over when the stay began."""
    began, ended = span
    for shift in shifts:
        if _minute(shift.end) > began:
            return max(began, _minute(shift.start)), ended
    return span


@lru_cache(2**15)
def _offset(minute: int, zone: tzinfo) -> int:
    ahead = moment_of(minute).astimezone(zone).utcoffset()
    assert ahead is not None
    return ahead // MINUTE


def _on_the_clock(span: Span, zone: tzinfo) -> Iterator[Span]:
    """As the site's clock showed it, in several parts if that was changed meanwhile."""
    began, ended = span
    if (offset := _offset(began, zone)) == _offset(ended - 1, zone):
        yield began + offset, ended + offset
    else:
        middle = (began + ended) // 2
        yield from _on_the_clock((began, middle), zone)
        yield from _on_the_clock((middle, ended), zone)


def _at_night(part: Span, rules: Rules) -> int:
    if rules.night_start is None or rules.night_end is None:
        return 0
    start = 60 * rules.night_start.hour + rules.night_start.minute
    length = (60 * rules.night_end.hour + rules.night_end.minute - start) % MINUTES_PER_DAY
    # For each end of the part: which night last began before it, and how long ago.
    first_night, into_first = divmod(part[0] - start, MINUTES_PER_DAY)
    last_night, into_last = divmod(part[1] - start, MINUTES_PER_DAY)
    return (last_night - first_night) * length + min(into_last, length) - min(into_first, length)


def _on_dates(part: Span, dates: Collection[date]) -> int:
    (began, ended), total = part, 0
    for day in range(began // MINUTES_PER_DAY, ended // MINUTES_PER_DAY + 1):
        if date.fromordinal(FIRST_DAY + day) in dates:
            total += min(ended, (day + 1) * MINUTES_PER_DAY) - max(began, day * MINUTES_PER_DAY)
    return total
