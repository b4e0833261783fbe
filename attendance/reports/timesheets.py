"""Each person's days, worked out from their entries whenever asked. Pages, exports and the API share it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from decimal import Decimal

from django.db.models import Exists, OuterRef, Q, QuerySet, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import AttendanceSettings, CheckIn
from attendance.schedules.expectations import MINUTE, Expectations, by_person
from attendance.stays import Stay, stays
from core.local_time import DAY, dates, midnight
from enrollment.people.models import Group, Person

# An arrival this near to a start time answers it, even from the other side of midnight.
SHIFT_REACH = timedelta(hours=6)
# Whoever came for last night's shift less than this ago is back from a break, not early for tonight's.
SHIFT_LENGTH = timedelta(hours=12)
PEOPLE_PER_BATCH = 50


class Mark(TextChoices):
    PRESENT = "present", _("Present")
    LATE = "late", _("Late")
    ABSENT = "absent", _("Absent")
    EXCUSED = "excused", _("Excused")
    EXPECTED = "expected", _("Expected")


def decimal_hours(minutes: int) -> Decimal:
    return (Decimal(minutes) / 60).quantize(Decimal("0.01"))


@dataclass(slots=True)
class Day:
    first_in: datetime | None = None
    last_out: datetime | None = None
    elapsed: timedelta = timedelta()
    incomplete: bool = False  # a check-in or check-out is missing
    mark: Mark = Mark.PRESENT
    minutes_late: int = 0

    @property
    def minutes(self) -> int:
        """Rounded once a day, so that any range's total is the sum of its days."""
        return (self.elapsed + MINUTE / 2) // MINUTE

    @property
    def hours(self) -> Decimal:
        return decimal_hours(self.minutes)


@dataclass
class Sheet:
    person: Person
    days: dict[date, Day]  # in order; only those with an entry or an expectation
    latest: Stay | None  # their last stay in or near the range

    @property
    def minutes(self) -> int:
        return sum(day.minutes for day in self.days.values())

    @property
    def hours(self) -> Decimal:
        return decimal_hours(self.minutes)

    @property
    def counts(self) -> dict[str, int]:
        marks = [day.mark for day in self.days.values()]
        counts = {mark.value: marks.count(mark) for mark in (Mark.LATE, Mark.ABSENT, Mark.EXCUSED)}
        counts["present"] = marks.count(Mark.PRESENT) + counts["late"]
        counts["incomplete"] = sum(day.incomplete for day in self.days.values())
        return counts


class Period:
    """A range of local dates, both included. With `group`, late and absent follow its schedule alone."""

    def __init__(self, first: date, last: date, zone: tzinfo, group: Group | None = None) -> None:
        self.first, self.last, self.zone, self.group = first, last, zone, group
        self.begins, self.ends = midnight(first, zone), midnight(last + DAY, zone)
        self.now, self.settings = timezone.now(), AttendanceSettings.load()
        self.longest = self.settings.longest_stay

    def relevant(self, people: QuerySet[Person]) -> QuerySet[Person]:
        """Without those who had been deactivated before, unless they have entries in it."""
        entries = CheckIn.objects.valid().filter(person=OuterRef("pk"), at__range=(self.begins, self.ends))
        return people.filter(Q(deactivated_at=None) | Q(deactivated_at__gte=self.begins) | Exists(entries))

    def sheets(self, people: Sequence[Person]) -> list[Sheet]:
        margin = max(self.longest, SHIFT_LENGTH) + SHIFT_REACH
        near = CheckIn.objects.valid().filter(
            person__in=[person.pk for person in people], at__range=(self.begins - margin, self.ends + margin)
        )
        entries = by_person(near.in_order("person_id").values_list("person", "at", "direction"))
        expectations = Expectations(people, self.zone, self.group)
        return [
            self._sheet(person, list(stays(entries.get(person.pk, ()), self.longest)), expectations)
            for person in people
        ]

    def stream(self, people: QuerySet[Person]) -> Iterator[Sheet]:
        """For any number of people, in bounded memory."""
        everyone = list(people)
        for start in range(0, len(everyone), PEOPLE_PER_BATCH):
            yield from self.sheets(everyone[start : start + PEOPLE_PER_BATCH])

    def is_open(self, stay: Stay) -> bool:
        began, ended, forgotten = stay
        return began is not None and not (ended or forgotten) and self.now - began <= self.longest

    def _sheet(self, person: Person, own: list[Stay], expectations: Expectations) -> Sheet:
        days: dict[date, Day] = defaultdict(Day)
        arrivals: dict[date, datetime] = {}
        for stay in own:
            began, ended = stay.began, stay.ended
            if not (at := began or ended):
                continue
            local = at.astimezone(self.zone)
            day = days[local.date()]
            day.first_in, day.last_out = day.first_in or began, ended or day.last_out
            if began and ended:
                day.elapsed += ended - began
            elif self.settings.people_check_out and not self.is_open(stay):
                day.incomplete = True
            if began:
                arrivals.setdefault(_shift_date(person, local, expectations, arrivals), began)
        joined, today = (at.astimezone(self.zone).date() for at in (person.created_at, self.now))
        for when in dates(max(self.first, joined), min(self.last, today)):
            if not (due := expectations.due(person, when)):
                continue
            # A lone check-out shows that they came, though not when.
            unseen = when not in arrivals and (when not in days or days[when].first_in is not None)
            day, excused = days[when], expectations.excused(person, when)
            late = due.timed and not excused and arrivals.get(when, due.start) >= due.late_from
            if not (unseen or late) or (due.timed and self._inside_at(due.start, own)):
                continue
            if unseen:
                day.mark = (
                    Mark.EXCUSED if excused else Mark.ABSENT if self.now >= due.late_from else Mark.EXPECTED
                )
            else:
                day.mark, day.minutes_late = Mark.LATE, (arrivals[when] - due.start) // MINUTE
        inside = {when: days[when] for when in sorted(days) if self.first <= when <= self.last}
        return Sheet(person, inside, own[-1] if own else None)

    def _inside_at(self, at: datetime, own: list[Stay]) -> bool:
        return any(
            stay.began and stay.began <= at < (stay.ended or (self.now if self.is_open(stay) else stay.began))
            for stay in own
        )


def _shift_date(
    person: Person, arrived: datetime, expectations: Expectations, earlier: dict[date, datetime]
) -> date:
    """The date whose start time this arrival answers: 00:30 is late for yesterday's 22:00."""
    neighbour = arrived.date() + (DAY if arrived.hour >= 12 else -DAY)
    due = expectations.due(person, neighbour)
    if not due or not due.timed:
        return arrived.date()
    apart = abs(arrived - due.start)
    if apart > SHIFT_REACH and not (neighbour in earlier and arrived - earlier[neighbour] < SHIFT_LENGTH):
        return arrived.date()
    own = expectations.due(person, arrived.date())
    return arrived.date() if own and abs(arrived - own.start) < apart else neighbour
