"""What leave covers of one person's day, and how much of it that is. No database."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from attendance.reports.marks import PRESENT, Mark, Seen, mark
from attendance.schedules.models import Excuse, LeaveKind, Part, Status
from attendance.schedules.timetables import Occurrence
from attendance.stays import Stay
from core.local_time import FIRST_MOMENT, MINUTE

NO_TIME = timedelta()
HALVES = (Part.FIRST_HALF, Part.SECOND_HALF)


@dataclass(frozen=True, slots=True)
class Taken:
    """An amount of leave."""

    exact_days: Fraction = Fraction()  # so that three thirds of a day make one
    time: timedelta = NO_TIME  # of the shifts that it covers, less what was worked in them

    def __add__(self, other: "Taken") -> "Taken":
        return Taken(self.exact_days + other.exact_days, self.time + other.time)

    @property
    def days(self) -> Decimal:
        return (Decimal(self.exact_days.numerator) / self.exact_days.denominator).quantize(Decimal("0.01"))

    @property
    def minutes(self) -> int:
        return self.time // MINUTE


ByKind = dict[LeaveKind, Taken]


def added(amounts: Iterable[ByKind]) -> ByKind:
    total: ByKind = {}
    for amount in amounts:
        for kind, taken in amount.items():
            total[kind] = total.get(kind, Taken()) + taken
    return total


class Piece(NamedTuple):
    """The part of one shift that lies in one half of the day."""

    shift: Occurrence | None  # None on a day with no shifts
    half: Part
    share: Fraction  # of the day
    start: datetime = FIRST_MOMENT
    end: datetime = FIRST_MOMENT


class Cover:
    """One day, with the excuses that include its date. Where two overlap, the first counts."""

    def __init__(self, excuses: Sequence[Excuse], shifts: Sequence[Occurrence]) -> None:
        self._pieces = [
            (piece, next((one for one in excuses if _covers(one, piece)), None)) for piece in _pieces(shifts)
        ]

    def taken(self, stays: Sequence[Stay] = ()) -> ByKind:
        return added(
            {excuse.kind: Taken(piece.share, _not_worked(piece, stays))}
            for piece, excuse in self._pieces
            if excuse and excuse.kind
        )

    def mark(self, shift: Occurrence, seen: Seen | None, now: datetime) -> Mark:
        own = [(piece, excuse) for piece, excuse in self._pieces if piece.shift is shift]
        due = [piece for piece, excuse in own if not excuse]
        if len(due) == len(own):
            return mark(shift, seen, now)
        if due:
            found = mark(half := _shortened(shift, due[0]), seen, now)
            return found if seen else found._replace(due_from=half.start)
        excuse = own[0][1]
        return PRESENT if seen else Mark(Status.EXCUSED, leave=excuse.kind if excuse else None)


def _covers(excuse: Excuse, piece: Piece) -> bool:
    if excuse.shift_id:
        return piece.shift is not None and piece.shift.shift.pk == excuse.shift_id
    return excuse.part in (Part.WHOLE, piece.half)


def _pieces(shifts: Sequence[Occurrence]) -> Iterator[Piece]:
    """Cuts the day where half of its shift time has passed. Without end times, each shift is halved."""
    if not shifts or any(one.shift.end is None for one in shifts):
        equal: Sequence[Occurrence | None] = shifts or [None]
        yield from (Piece(one, half, Fraction(1, 2 * len(equal))) for one in equal for half in HALVES)
        return
    # Time that two shifts share belongs to the earlier one.
    reached = accumulate((one.end for one in shifts), max, initial=FIRST_MOMENT)
    spans = [(max(one.start, at), max(one.end, at)) for one, at in zip(shifts, reached, strict=False)]
    total = sum((end - start for start, end in spans), NO_TIME)
    middle = _after(total / 2, spans)
    for one, (start, end) in zip(shifts, spans, strict=True):
        cut = min(max(start, middle), end)
        for half, inside, since, until in (
            (Part.FIRST_HALF, one.start < middle, start, cut),
            (Part.SECOND_HALF, one.end > middle, cut, end),
        ):
            if inside:
                share = Fraction((until - since) // timedelta.resolution, total // timedelta.resolution)
                yield Piece(one, half, share, since, until)


def _after(time: timedelta, spans: Sequence[tuple[datetime, datetime]]) -> datetime:
    (start, end), *later = spans
    return start + time if time <= end - start else _after(time - (end - start), later)


def _shortened(shift: Occurrence, due: Piece) -> Occurrence:
    """The half of a shift at which they are still expected, with the same grace."""
    if due.start == FIRST_MOMENT:  # nobody knows when the second half begins, so nobody is late for it
        if due.half == Part.SECOND_HALF:
            return replace(shift, late_from=shift.end)
        return replace(shift, early_before=shift.start)
    if due.half == Part.SECOND_HALF:
        late_from = min(due.start + (shift.late_from - shift.start), shift.end)
        return replace(shift, start=due.start, late_from=late_from)
    early_before = due.end - (shift.end - shift.early_before)
    return replace(shift, end=due.end, late_from=min(shift.late_from, due.end), early_before=early_before)


def _not_worked(piece: Piece, stays: Sequence[Stay]) -> timedelta:
    worked = (
        max(NO_TIME, min(_as_shown(ended), piece.end) - max(_as_shown(began), piece.start))
        for began, ended, _forgotten in stays
        if began and ended
    )
    return piece.end - piece.start - sum(worked, NO_TIME)


def _as_shown(at: datetime) -> datetime:
    return at.replace(second=0, microsecond=0)
