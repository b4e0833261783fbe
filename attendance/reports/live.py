"""Each person's days, worked out from their entries and shifts as these are now."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta, tzinfo
from functools import cache
from itertools import pairwise, takewhile

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from attendance.models import AcceptedStay, AttendanceSettings, CheckIn, Direction
from attendance.reports.leave import Cover
from attendance.reports.leave_days import covers
from attendance.reports.marks import mark, overruled, sightings
from attendance.reports.sheets import Day, Detail, Sheet
from attendance.reports.workdays import ASSUMED_LENGTH, LONGEST_BREAK, fits_no_shift, is_pause, workdays
from attendance.schedules.models import SetMark
from attendance.schedules.rota import MANY_PEOPLE, Rota, about, by_person
from attendance.schedules.timetables import NEAR, Timetable
from attendance.stays import Counted, Entry, Stay, stays, without
from core.local_time import DAY, midnight
from enrollment.people.models import Group, Person


class LivePeriod:
    """A range of workdays, both included. With `group`, other groups' shifts get no marks."""

    def __init__(self, first: date, last: date, zone: tzinfo, group: Group | None = None) -> None:
        self.first, self.last, self.zone, self.group = first, last, zone, group
        self.begins, self.ends = midnight(first, zone), midnight(last + DAY, zone)
        self.now, self.settings = timezone.now(), AttendanceSettings.load()
        self.today, self.longest = self.now.astimezone(zone).date(), self.settings.longest_stay
        # Entries between these two can belong to the range's shifts.
        self._reach = self.begins - ASSUMED_LENGTH, self.ends + DAY + NEAR
        self._rota = cache(self._rota_between)

    def sheets(
        self,
        people: Sequence[Person],
        counted: Mapping[int, list[Counted]] | None = None,
        detail: Detail = Detail.MARKS,
    ) -> list[Sheet]:
        """`counted` has, by person's id, time that closed periods hold. It does not count a second time."""
        if detail == Detail.DAYS_OF_LEAVE:
            return self._leave_only(people)
        ids = [person.pk for person in people]
        records = self._records(people, self.longest + LONGEST_BREAK)
        timetables = {pk: timetable for pk, (_entries, timetable) in records.items()}
        marked = detail >= Detail.MARKS
        excused = covers(timetables, self.first, min(self.last, self.today), self.zone) if marked else {}
        set_marks = SetMark.objects.filter(about(ids), date__range=(self.first, self.last))
        by_hand = by_person((one.person_id, (one.shift_id, one.date), one) for one in set_marks)
        # With a join, SQLite would walk through every check-in.
        accepted_stays = CheckIn.objects.filter(pk__in=AcceptedStay.objects.values("check_in"))
        accepted = by_person(accepted_stays.values_list("person", "at"))
        sheets = []
        for person in people:
            entries, timetable = records[person.pk]
            own = list(stays(entries, self.longest))
            dated = list(zip(own, workdays(own, timetable, self.zone), strict=True))
            unspent = dated
            if counted and (spent := counted.get(person.pk)):
                unspent = [(rest, when) for stay, when in dated for rest in without(stay, spent)]
            days = self._worked(unspent, timetable, accepted.get(person.pk, []))
            if marked:
                own_marks = dict(by_hand.get(person.pk, ()))
                self._mark(days, dated, timetable, excused.get(person.pk, {}), own_marks)
            sheets.append(Sheet(person, dict(sorted(days.items()))))
        return sheets

    def is_open(self, stay: Stay) -> bool:
        """Whether they are still there. Where people do not check out, nobody knows."""
        began, ended, forgotten = stay
        if ended or forgotten or not (began and self.settings.people_check_out):
            return False
        return self.now - began <= self.longest

    def _leave_only(self, people: Sequence[Person]) -> list[Sheet]:
        timetables = self._rota(self.begins, self.ends).timetables(people)
        excused = covers(timetables, self.first, min(self.last, self.today), self.zone)
        return [
            Sheet(one, {when: Day(leave=cover.taken()) for when, cover in excused.get(one.pk, {}).items()})
            for one in people
        ]

    def _records(
        self, people: Sequence[Person], margin: timedelta
    ) -> dict[int, tuple[list[Entry], Timetable]]:
        """Each person's entries and timetable, for the range and a margin on both sides.

        Stays with short breaks between them form one workday, however many they are. So someone who has
        no longer pause in a margin is read again with a wider one.
        """
        (earliest, latest), ids = self._reach, [person.pk for person in people]
        since, until = earliest - margin, latest + margin
        entries = _entries(ids, since, until)
        timetables = self._rota(since, until).timetables(people)
        records, unsettled = {}, []
        for person in people:
            own = entries.get(person.pk, [])
            records[person.pk] = own, timetables[person.pk]
            padded = [(since, Direction.IN), *own, (until, Direction.OUT)]
            before = takewhile(lambda pair: pair[0][0] <= earliest, pairwise(padded))
            after = takewhile(lambda pair: pair[0][0] >= latest, pairwise(reversed(padded)))
            if not (
                any(is_pause(one, following, self.longest) for one, following in before)
                and any(is_pause(one, following, self.longest) for following, one in after)
            ):
                unsettled.append(person)
        return records | self._records(unsettled, 4 * margin) if unsettled else records

    def _rota_between(self, since: datetime, until: datetime) -> Rota:
        first, last = (at.astimezone(self.zone).date() for at in (since, until))
        return Rota(first - DAY, min(last, self.today) + DAY, self.zone)

    def _worked(
        self, dated: list[tuple[Stay, date]], timetable: Timetable, accepted: list[tuple[datetime]]
    ) -> dict[date, Day]:
        days: dict[date, Day] = defaultdict(Day)
        for stay, when in dated:
            if not self.first <= when <= self.last:
                continue
            day, (began, ended, _forgotten) = days[when], stay
            day.stays.append(stay)
            day.shifts = timetable.by_date.get(when, ())
            day.first_in, day.last_out = day.first_in or began, ended or day.last_out
            if began and ended:
                # Between the times as they are shown, so that 09:00:50 to 17:00:10 is eight hours.
                day.minutes += int(ended.timestamp() // 60 - began.timestamp() // 60)
                doubtful = fits_no_shift(began, ended, timetable, self.zone) and (began,) not in accepted
            else:
                doubtful = not self.is_open(stay)
                day.still_in |= not doubtful
            day.incomplete |= doubtful and self.settings.people_check_out
        return days

    def _mark(
        self,
        days: dict[date, Day],
        dated: list[tuple[Stay, date]],
        timetable: Timetable,
        excused: dict[date, Cover],
        by_hand: dict[tuple[int, date], SetMark],
    ) -> None:
        now, last = self.now, min(self.last, self.today)
        seen = sightings(dated, timetable, self.is_open, now).get
        for when, shifts in timetable.by_date.items():
            if self.group:
                shifts = [one for one in shifts if one.shift.group_id in (self.group.id, None)]
            if not (shifts and self.first <= when <= last):
                continue
            judge = excused[when].mark if when in excused else mark
            marks = days[when].marks = {one: judge(one, seen(one), now) for one in shifts}
            for one in shifts if by_hand else ():
                if set_mark := by_hand.get((one.shift.pk, when)):
                    marks[one] = overruled(marks[one], set_mark)
        for when, cover in excused.items():
            if taken := cover.taken(days[when].stays if when in days else ()):
                days[when].leave = taken


def _entries(person_ids: list[int], since: datetime, until: datetime) -> dict[int, list[Entry]]:
    near = CheckIn.objects.valid().filter(about(person_ids), at__range=(since, until))
    # The order decides the index: a few people's own, or else that of time.
    near = near.in_order("person_id") if len(person_ids) < MANY_PEOPLE else near.in_order()
    entries, parse = defaultdict(list), datetime.fromisoformat
    # As text in UTC, since Django's conversion would take longer than all the rules. PostgreSQL adds "+00".
    for person, at, direction in near.values_list("person", Cast("at", TextField()), "direction"):
        entries[person].append((parse(at.removesuffix("+00") + "Z"), direction))
    return entries
