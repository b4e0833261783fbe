"""Where everyone is now."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, tzinfo
from enum import IntEnum
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone

from attendance.check_ins import CLOCK_TOLERANCE
from attendance.models import AttendanceSettings, CheckIn, Direction
from attendance.reports.live import LivePeriod
from attendance.reports.marks import ATTENDED
from attendance.reports.sheets import Sheet
from attendance.schedules.models import SetMark, Shift, Status
from attendance.schedules.rota import Rota, about
from attendance.schedules.timetables import NEAR, on_date
from core.local_time import DAY, midnight
from enrollment.people.models import Group, Person

NO_CHECK_OUT = "incomplete"
UNSEEN = (Status.ABSENT, Status.EXPECTED)


class Where(IntEnum):
    IN, MISSING, DUE, LEFT, NOT_COME = range(5)


class Position(NamedTuple):
    where: Where
    at: datetime | None = None  # of their entry, or when their shift starts
    place_id: int | None = None
    note: str = ""  # a `Status`, or NO_CHECK_OUT


def by_last_entry(zone: tzinfo) -> dict[int, Position]:
    """Who is in, and who has left today, by their ids. Without an entry, a mark that was set counts."""
    now, settings = timezone.now(), AttendanceSettings.load()
    today = midnight(now.astimezone(zone).date(), zone)
    nights = not settings.people_check_out and _ran_overnight(now.astimezone(zone).date())
    open_since = now - settings.longest_stay if settings.people_check_out else today
    earliest = today - DAY - NEAR if nights else min(today, open_since)
    recent = CheckIn.objects.valid().filter(at__range=(earliest, now + CLOCK_TOLERANCE))
    last = {row[0]: row for row in recent.in_order().values_list("person", "at", "direction", "place")}
    working = _still_on_shift({pk: row[1] for pk, row in last.items()}, now, zone) if nights else ()
    found = _by_set_marks(now, zone)
    for person, at, direction, place in last.values():
        if direction == Direction.IN and (at >= open_since or person in working):
            found[person] = Position(Where.IN, at, place)
        elif at >= today and direction == Direction.OUT:
            found[person] = Position(Where.LEFT, at, place)
        elif at >= today:
            found[person] = Position(Where.LEFT, None, place, NO_CHECK_OUT)
    return found


def who_is_in(zone: tzinfo) -> dict[int, Position]:
    return {pk: one for pk, one in by_last_entry(zone).items() if one.where == Where.IN}


def positions(
    people: Sequence[Person], zone: tzinfo, group: Group | None
) -> Iterator[tuple[Person, Position]]:
    today, entered = timezone.localdate(timezone=zone), by_last_entry(zone)
    period = LivePeriod(today - DAY if _ran_overnight(today) else today, today, zone, group)
    for sheet in period.sheets(people):
        position = _position(sheet, entered.get(sheet.person.pk), period)
        if position.where != Where.NOT_COME or sheet.person.is_active:
            yield sheet.person, position


def _by_set_marks(now: datetime, zone: tzinfo) -> dict[int, Position]:
    """A pupil whom the teacher marked present is in until that lesson ends."""
    today = now.astimezone(zone).date()
    marks = SetMark.objects.filter(date=today, status__in=ATTENDED)
    shifts = {one.pk: on_date(one, today, zone) for one in Shift.objects.filter(pk__in=marks.values("shift"))}
    found: dict[int, Position] = {}
    for person, shift_id, status in marks.filter(shift__in=list(shifts)).values_list(
        "person", "shift", "status"
    ):
        shift = shifts[shift_id]
        if shift.start <= now < shift.end and status != Status.LEFT_EARLY:
            found[person] = Position(Where.IN, shift.start, shift.shift.place_id)
        elif shift.start <= now:
            found.setdefault(person, Position(Where.LEFT, None, shift.shift.place_id))
    return found


def _ran_overnight(today: date) -> bool:
    """Whether any shift may have run from yesterday into today."""
    return Shift.objects.between(today - DAY, today - DAY).filter(end__lte=F("start")).exists()


def _still_on_shift(checked_in: dict[int, datetime], now: datetime, zone: tzinfo) -> set[int]:
    """Those whose shift from yesterday is still running. Without check-outs, others leave at midnight."""
    yesterday = now.astimezone(zone).date() - DAY
    own = Rota(yesterday, yesterday, zone).timetables(list(Person.objects.filter(about(checked_in, "pk"))))
    return {
        pk
        for pk, at in checked_in.items()
        if pk in own and any(shift.end > now for shift in own[pk].checked_in_for(at))
    }


def _position(sheet: Sheet, entered: Position | None, period: LivePeriod) -> Position:
    today = sheet.days.get(period.today)
    ahead = [pair for day in sheet.days.values() for pair in day.marks.items() if pair[0].end > period.now]
    if entered and entered.where == Where.IN:
        running = [mark.status for shift, mark in ahead if shift.start <= period.now]
        return entered._replace(note=running[0]) if running else entered
    for shift, mark in ahead:
        if mark.status in UNSEEN:
            if shift.shift.start is None:
                return Position(Where.DUE, None, shift.shift.place_id)
            start = mark.due_from or shift.start
            return Position(Where.MISSING if start <= period.now else Where.DUE, start, shift.shift.place_id)
    if entered or not (today and today.marks):
        return entered or Position(Where.NOT_COME)
    return Position(Where.NOT_COME, None, next(iter(today.marks)).shift.place_id, today.status)
