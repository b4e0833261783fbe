"""One person's days, with their totals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from attendance.pay.minutes import Pay, Rules
from attendance.pay.models import ClosedPeriod
from attendance.reports.leave import ByKind, added
from attendance.reports.marks import ATTENDED, PRESENT, Mark, Tally
from attendance.schedules.models import Status
from attendance.schedules.timetables import Occurrence
from attendance.stays import Stay
from enrollment.people.models import Person


def decimal_hours(minutes: int) -> Decimal:
    return (Decimal(minutes) / 60).quantize(Decimal("0.01"))


class Detail(IntEnum):
    """What a report needs of each day. The rest may be left out, which saves most of the time."""

    DAYS_OF_LEAVE = 0  # only days of leave. No entries are read, so their hours are not exact
    STAYS = 1  # stays, their minutes, and whether an entry is missing
    MARKS = 2  # stays, marks and leave
    PAY = 3  # everything


class Figures(NamedTuple):
    """In minutes. The last three are parts of the first, and may overlap."""

    paid: int = 0
    overtime: int = 0
    night: int = 0
    holiday: int = 0


@dataclass(slots=True)
class Day:
    """One person's workday."""

    stays: list[Stay] = field(default_factory=list)
    marks: dict[Occurrence, Mark] = field(default_factory=dict)  # in the order of their starts
    first_in: datetime | None = None
    last_out: datetime | None = None
    minutes: int = 0
    incomplete: bool = False  # a check-in or check-out is missing, or a stay fits no shift
    leave: ByKind = field(default_factory=dict)
    still_in: bool = False
    shifts: Sequence[Occurrence] = ()  # set on a day with stays. It ignores any filter by group
    rules: Rules | None = None
    pay: Pay | None = None  # set with `rules`
    closed: ClosedPeriod | None = None

    @property
    def figures(self) -> Figures:
        if not (pay := self.pay):
            return Figures(self.minutes)
        return Figures(pay.paid, pay.daily_overtime + pay.weekly_overtime, pay.night, pay.holiday)

    @property
    def towards_week(self) -> int:
        """A minute is overtime once, so daily overtime does not count towards the weekly limit."""
        return self.pay.paid - self.pay.daily_overtime if self.pay else self.minutes

    @property
    def hours(self) -> Decimal:
        return decimal_hours(self.minutes)

    @property
    def status(self) -> Status:
        """Its marks in one word. Someone who came for any of its shifts was there that day."""
        statuses = [mark.status for mark in self.marks.values() if mark is not PRESENT]
        if not statuses:
            return Status.PRESENT if self.marks or self.stays else Status.EXCUSED
        if len(statuses) < len(self.marks) or not ATTENDED.isdisjoint(statuses):
            return next((one for one in (Status.LATE, Status.LEFT_EARLY) if one in statuses), Status.PRESENT)
        return next(one for one in (Status.ABSENT, Status.EXCUSED, Status.EXPECTED) if one in statuses)

    @property
    def notable_marks(self) -> list[tuple[Occurrence, Mark]]:
        return [(shift, own) for shift, own in self.marks.items() if own is not PRESENT]

    @property
    def unmarked_leave(self) -> ByKind:
        """The leave that no mark shows: half a shift, or a day with no shifts."""
        if not self.leave:
            return self.leave
        marked = {mark.leave for mark in self.marks.values()}
        return {kind: taken for kind, taken in self.leave.items() if kind not in marked}

    @property
    def minutes_late(self) -> int:
        """Of shifts that overlap, only the first counts."""
        total, counted_until = 0, None
        for shift, own in self.marks.items():
            if own.minutes_late and not (counted_until and shift.start < counted_until):
                total, counted_until = total + own.minutes_late, shift.end
        return total


@dataclass
class Sheet:
    person: Person
    days: dict[date, Day]  # in order; only those with an entry, a shift or leave
    merged_into: int | None = None  # a closed period keeps the sheet of someone who has been merged since

    @property
    def owner_id(self) -> int:
        return self.merged_into or self.person.pk

    @cached_property
    def figures(self) -> Figures:
        return Figures(*map(sum, zip(*(day.figures for day in self.days.values()), strict=True)))

    @property
    def minutes(self) -> int:
        return sum(day.minutes for day in self.days.values())

    @property
    def hours(self) -> Decimal:
        return decimal_hours(self.minutes)

    @cached_property
    def leave(self) -> ByKind:
        return added(day.leave for day in self.days.values())

    @cached_property
    def counts(self) -> dict[str, int]:
        """Numbers of days."""
        statuses = [day.status for day in self.days.values()]
        counts = {one.value: statuses.count(one) for one in (Status.LATE, Status.ABSENT, Status.EXCUSED)}
        counts["present"] = sum(statuses.count(one) for one in ATTENDED)
        counts["incomplete"] = sum(day.incomplete for day in self.days.values())
        return counts

    @property
    def present(self) -> int:
        """The shifts that they were at, and the days on which they came with no shift."""
        return self.tally.present + sum(not day.marks and bool(day.stays) for day in self.days.values())

    @cached_property
    def tally(self) -> Tally:
        return Tally.of([mark for day in self.days.values() for mark in day.marks.values()])
