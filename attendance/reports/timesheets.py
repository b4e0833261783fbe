"""Each person's days, as pages, exports and the API share them.

A closed date comes from what its period stored, and any other from the entries, with the pay rules applied.
So nothing that changes entries, shifts or settings needs to know which dates are closed.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, tzinfo
from itertools import islice

from django.db.models import Exists, OuterRef, Q

from attendance.models import AttendanceSettings, CheckIn
from attendance.pay import minutes
from attendance.pay.models import ClosedPeriod
from attendance.pay.reading import ClosedPeriods
from attendance.pay.rules import Member, Rulebook
from attendance.reports.live import LivePeriod
from attendance.reports.sheets import Day, Detail, Sheet
from core.local_time import DAY, midnight
from enrollment.people.models import Group, Person, PersonQuerySet

PEOPLE_PER_BATCH = 150


class Period:
    """A range of workdays, both included. With `group`, other groups' shifts get no marks.

    The closed period `without` is treated as open, to show what reopening it would change.
    """

    def __init__(
        self,
        first: date,
        last: date,
        zone: tzinfo,
        group: Group | None = None,
        without: ClosedPeriod | None = None,
    ) -> None:
        self.first, self.last, self.zone, self.group = first, last, zone, group
        self.begins, self.ends = midnight(first, zone), midnight(last + DAY, zone)
        self.settings, self._rulebook = AttendanceSettings.load(), Rulebook(last, zone)
        # Weekly overtime depends on the days before, also on those that are not asked for.
        self._since = self.settings.week_of(first) if self._rulebook.counts_weeks else first
        reach = DAY * (self.settings.longest_stay.days + 2)
        self._closed = ClosedPeriods(self._since, last, reach, group, without)
        self.closed_periods = self._closed.between(first, last)
        self.is_closed = not self._closed.open_range(first, last)
        still_open = None if self.is_closed else self._closed.open_range(self._since, last)
        self._live = LivePeriod(*still_open, zone, group) if still_open else None

    def relevant(self, people: PersonQuerySet) -> PersonQuerySet | list[Person]:
        """The people to list, by name. Closed dates list the same people as when they were closed.

        Open dates list the group's present members and those of that time. Someone who was deactivated
        earlier is left out, unless they have entries on these dates.
        """
        entries = CheckIn.objects.valid().filter(person=OuterRef("pk"), at__range=(self.begins, self.ends))
        live = people.in_group(self.group, self.begins, self.ends) if self.group else people
        live = live.filter(Q(deactivated_at=None) | Q(deactivated_at__gte=self.begins) | Exists(entries))
        if not self.closed_periods:
            return live
        listed = self._closed.people(people, self.first, self.last)
        if not self.is_closed:
            ids = {*listed, *live.values_list("pk", flat=True)}
            listed |= {person.pk: person for person in people if person.pk in ids}
        return sorted(listed.values(), key=lambda person: (person.search_text, person.pk))

    def sheets(self, people: Sequence[Person], detail: Detail = Detail.PAY) -> list[Sheet]:
        ids = [person.pk for person in people]
        periods = self.closed_periods if self.is_closed else self._closed.periods
        held = self._closed.held(ids, periods, detail)
        sheets = [Sheet(one, held[one.pk].days, merged_into=held[one.pk].merged_into) for one in people]
        if self._live:
            groups = self._rulebook.groups_of(ids, self._since) if detail == Detail.PAY else {}
            worked_out = self._live.sheets(people, {pk: own.counted for pk, own in held.items()}, detail)
            for sheet, live in zip(sheets, worked_out, strict=True):
                sheet.days |= {when: day for when, day in live.days.items() if when not in self._closed}
                if own_groups := groups.get(sheet.person.pk):
                    self._apply_rules(sheet.days, own_groups)
        for sheet in sheets:
            sheet.days = {when: sheet.days[when] for when in sorted(sheet.days) if when >= self.first}
        return sheets

    def stream(self, people: Iterable[Person], detail: Detail = Detail.PAY) -> Iterator[Sheet]:
        """For any number of people, in bounded memory."""
        rest = iter(people)
        while some := list(islice(rest, PEOPLE_PER_BATCH)):
            yield from self.sheets(some, detail)

    def _apply_rules(self, days: dict[date, Day], groups: list[Member]) -> None:
        week_ends, earlier, holidays = date.min, 0, self._rulebook.holidays
        for when in sorted(days):
            day = days[when]
            if when > week_ends:
                week_ends, earlier = self.settings.week_of(when) + 6 * DAY, 0
            if not day.closed and (rules := self._rulebook.on(when, groups)):
                day.rules = rules
                day.pay = minutes.work_out(day.stays, day.shifts, rules, earlier, holidays, self.zone)
            earlier += day.towards_week
