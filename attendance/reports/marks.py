"""One person's mark for each shift, from their stays. No database."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from attendance.schedules.models import LeaveKind, SetMark, Status
from attendance.schedules.timetables import NEAR, Occurrence, Timetable
from attendance.stays import Stay
from core.local_time import MINUTE

ATTENDED = frozenset({Status.PRESENT, Status.LATE, Status.LEFT_EARLY})
FIRST_MINUTE = MINUTE - MINUTE.resolution

# When they came, and when they last left. That is None if they are still there, or did not check out.
Seen = tuple[datetime, datetime | None]


class Mark(NamedTuple):
    status: Status  # late, for someone who both came late and left early
    minutes_late: int = 0
    minutes_early: int = 0
    set_by_hand: SetMark | None = None
    leave: LeaveKind | None = None  # what excuses them
    due_from: datetime | None = None  # when their half of the shift begins, if they have not come

    @property
    def label(self) -> str:
        return self.leave.label if self.leave else str(self.status.label)

    @property
    def left_early(self) -> bool:
        return self.minutes_early > 0 or self.status == Status.LEFT_EARLY


PRESENT, ABSENT, EXPECTED = Mark(Status.PRESENT), Mark(Status.ABSENT), Mark(Status.EXPECTED)


@dataclass
class Tally:
    """Numbers of shifts. Those who came late or left early were present too."""

    present: int = 0
    late: int = 0
    left_early: int = 0
    absent: int = 0
    excused: int = 0

    @classmethod
    def of(cls, marks: list[Mark]) -> "Tally":
        others = [mark for mark in marks if mark is not PRESENT]
        statuses = [mark.status for mark in others]
        late, early = statuses.count(Status.LATE), statuses.count(Status.LEFT_EARLY)
        return cls(
            present=len(marks) - len(others) + statuses.count(Status.PRESENT) + late + early,
            late=late,
            left_early=sum(mark.left_early for mark in others),
            absent=statuses.count(Status.ABSENT),
            excused=statuses.count(Status.EXCUSED),
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(own + more for own, more in zip(astuple(self), astuple(other), strict=True)))

    @property
    def percentage(self) -> Decimal | None:
        """Excused shifts count neither way."""
        due = self.present + self.absent
        return (Decimal(100 * self.present) / due).quantize(Decimal("0.1")) if due else None


def sightings(
    stays: Iterable[tuple[Stay, date]], timetable: Timetable, is_open: Callable[[Stay], bool], now: datetime
) -> dict[Occurrence, Seen]:
    """For each shift that they attended, when they came and left. Each stay comes with its workday."""
    seen: dict[Occurrence, Seen] = {}
    came_unseen, some_have_no_end = [], bool(timetable.without_end)
    for stay, workday in stays:
        began, ended, _forgotten = stay
        if began and ended:
            # Leaving at 09:00:30 does not count as being at a shift that starts at 09:00.
            shifts = timetable.with_end.during(began, ended - FIRST_MINUTE)
        elif began:
            shifts = timetable.checked_in_for(began)
            shifts += timetable.with_end.during(began, now) if is_open(stay) else []
        else:
            shifts = timetable.checked_out_of(stay.first)
        whole = began and (began, ended)
        for shift in shifts:
            seen[shift] = (seen[shift][0], ended) if shift in seen else whole or (shift.start, ended)
        if some_have_no_end:
            for shift in _without_end(stay, workday, timetable, now if is_open(stay) else ended):
                if began:
                    seen.setdefault(shift, (began, None))
                else:
                    came_unseen.append(shift)
    for shift in came_unseen:  # a lone check-out shows that they came, though not when
        seen.setdefault(shift, (shift.start, None))
    return seen


def mark(shift: Occurrence, seen: Seen | None, now: datetime) -> Mark:
    if not seen:
        return ABSENT if now >= shift.late_from else EXPECTED
    came, left = seen
    late = came >= shift.late_from and shift.shift.start is not None
    early = left is not None and left < shift.early_before and now >= shift.end  # until then it is a break
    if not (late or early):
        return PRESENT
    return Mark(
        Status.LATE if late else Status.LEFT_EARLY,
        (came - shift.start) // MINUTE if late else 0,
        -((left - shift.end) // MINUTE) if left and early else 0,
    )


def overruled(worked_out: Mark, by_hand: SetMark) -> Mark:
    status = Status(by_hand.status)
    minutes_late = worked_out.minutes_late if status == Status.LATE else 0
    minutes_early = worked_out.minutes_early if status == Status.LEFT_EARLY else 0
    leave = worked_out.leave if status == Status.EXCUSED else None
    return Mark(status, minutes_late, minutes_early, by_hand, leave)


def _without_end(stay: Stay, workday: date, timetable: Timetable, until: datetime | None) -> list[Occurrence]:
    """The shifts without an end time that this stay attends.

    Any stay counts for the workday's first shift. For a later shift, it must not be over when that starts.
    """
    that_day = [shift for shift in timetable.by_date.get(workday, ()) if shift.shift.start is not None]
    found = [
        shift
        for shift in timetable.by_date.get(workday, ())
        if shift.shift.end is None
        and (
            shift.shift.start is None
            or shift.start == that_day[0].start
            or (stay.ended > shift.start if stay.ended else stay.first >= shift.start - NEAR)
        )
    ]
    if stay.began and until:
        running = timetable.without_end.during(stay.began, until)
        found += [shift for shift in running if shift.shift.start is not None and shift.start >= stay.began]
    return found
