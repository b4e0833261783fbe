"""A person's days as a closed period stores them: JSON that refers to no other row.

Sites keep these for years. Add a field only with a default, and to a list only at its end.
"""

from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import msgspec

from attendance.pay.minutes import Pay, Rules
from attendance.pay.models import ClosedPeriod
from attendance.reports.leave import ByKind, Taken
from attendance.reports.marks import PRESENT, Mark
from attendance.reports.sheets import Day
from attendance.schedules.models import LeaveKind, SetMark, Shift, Status
from attendance.schedules.timetables import Occurrence, on_date
from attendance.stays import Stay


class StoredShift(NamedTuple):
    name: str
    group_id: int | None
    start: time | None
    end: time | None
    grace_minutes: int


class StoredKind(NamedTuple):
    id: int
    name: str
    paid: bool


class StoredMark(msgspec.Struct, omit_defaults=True):
    status: str
    late: int = 0
    early: int = 0
    by_hand: tuple[str, str, datetime] | None = None  # why, by whom and when
    leave: StoredKind | None = None


StoredLeave = list[tuple[StoredKind, str, timedelta]]  # with the days as a fraction, and the time


class StoredDay(msgspec.Struct, omit_defaults=True):
    stays: list[Stay] = []
    minutes: int = 0
    incomplete: bool = False
    marks: list[tuple[int, StoredMark | None]] = []  # each shift's id; None is simply present
    leave: StoredLeave = []
    rules: int | None = None  # their place in the sheet's list
    pay: Pay | None = None


class StoredDays(msgspec.Struct):
    shifts: dict[int, StoredShift]
    rules: list[Rules]
    days: dict[date, StoredDay]


class _DaysLeave(msgspec.Struct):
    leave: StoredLeave = []


class _LeaveOnly(msgspec.Struct):
    days: dict[date, _DaysLeave]


parse = msgspec.json.Decoder(StoredDays).decode
_parse_leave = msgspec.json.Decoder(_LeaveOnly).decode


def store(days: dict[date, Day]) -> str:
    shifts = {one.shift.pk: one.shift for day in days.values() for one in day.marks}
    rules = list(dict.fromkeys(day.rules for day in days.values() if day.rules))
    stored = StoredDays(
        {pk: StoredShift(s.name, s.group_id, s.start, s.end, s.grace_minutes) for pk, s in shifts.items()},
        rules,
        {when: _stored_day(day, rules) for when, day in days.items()},
    )
    return msgspec.json.encode(stored).decode()


def leave_only(text: str, wanted: Callable[[date], bool]) -> Iterator[tuple[date, Day]]:
    days = _parse_leave(text).days.items()
    return ((when, Day(leave=_leave(one.leave))) for when, one in days if one.leave and wanted(when))


class Reader:
    """Turns one period's stored days back into days. With `group_id`, other groups' shifts get no marks."""

    def __init__(self, period: ClosedPeriod, group_id: int | None) -> None:
        self.period, self.group_id = period, group_id
        self._occurrence, self._shift = cache(self._new_occurrence), cache(_shift)  # a class shares them

    def days(self, stored: StoredDays, wanted: Callable[[date], bool]) -> Iterator[tuple[date, Day]]:
        for when, one in stored.days.items():
            if not wanted(when):
                continue
            marks = {
                self._occurrence(pk, stored.shifts[pk], when): _mark(mark) if mark else PRESENT
                for pk, mark in one.marks
                if not self.group_id or stored.shifts[pk].group_id in (self.group_id, None)
            }
            day = Day(stays=one.stays, marks=marks, minutes=one.minutes, incomplete=one.incomplete)
            for began, ended, _forgotten in one.stays:
                day.first_in, day.last_out = day.first_in or began, ended or day.last_out
            day.leave = _leave(one.leave)
            day.rules = None if one.rules is None else stored.rules[one.rules]
            day.pay, day.closed = one.pay, self.period
            if day.stays or day.marks or day.leave:
                yield when, day

    def _new_occurrence(self, pk: int, shift: StoredShift, when: date) -> Occurrence:
        return on_date(self._shift(pk, shift), when, self.period.zone)


def _stored_day(day: Day, rules: list[Rules]) -> StoredDay:
    return StoredDay(
        stays=day.stays,
        minutes=day.minutes,
        incomplete=day.incomplete,
        marks=[
            (one.shift.pk, None if own is PRESENT else _stored_mark(own)) for one, own in day.marks.items()
        ],
        leave=[(_stored_kind(kind), str(taken.exact_days), taken.time) for kind, taken in day.leave.items()],
        rules=rules.index(day.rules) if day.rules else None,
        pay=day.pay,
    )


def _stored_mark(mark: Mark) -> StoredMark:
    by_hand = mark.set_by_hand
    return StoredMark(
        mark.status.value,
        mark.minutes_late,
        mark.minutes_early,
        (by_hand.reason, by_hand.made_by, by_hand.made_at) if by_hand else None,
        _stored_kind(mark.leave) if mark.leave else None,
    )


def _mark(stored: StoredMark) -> Mark:
    by_hand = None
    if stored.by_hand:
        reason, made_by, made_at = stored.by_hand
        by_hand = SetMark(status=stored.status, reason=reason, made_by=made_by, made_at=made_at)
    leave = _kind(stored.leave) if stored.leave else None
    return Mark(Status(stored.status), stored.late, stored.early, by_hand, leave)


def _stored_kind(kind: LeaveKind) -> StoredKind:
    return StoredKind(kind.pk, kind.name, kind.paid)


def _shift(pk: int, stored: StoredShift) -> Shift:
    return Shift(pk=pk, **stored._asdict())


def _leave(stored: StoredLeave) -> ByKind:
    return {_kind(kind): Taken(Fraction(days), length) for kind, days, length in stored}


@cache
def _kind(stored: StoredKind) -> LeaveKind:
    return LeaveKind(**stored._asdict())
