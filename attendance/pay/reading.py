"""Reading what closed periods hold about a range of dates."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast

from attendance.pay import stored_days
from attendance.pay.models import ClosedPeriod, ClosedSheet
from attendance.reports.sheets import Day, Detail
from attendance.schedules.rota import about
from attendance.stays import Counted
from core.local_time import DAY
from enrollment.people.models import Group, Person


@dataclass
class Held:
    """What is stored about one person."""

    days: dict[date, Day] = field(default_factory=dict)
    counted: list[Counted] = field(default_factory=list)  # closed stays that an open day might count again
    merged_into: int | None = None


class ClosedPeriods:
    """`reach` is how far from its workday a stay can lie. `without` is treated as if it were reopened."""

    def __init__(
        self, first: date, last: date, reach: timedelta, group: Group | None, without: ClosedPeriod | None
    ) -> None:
        self.first, self.last, self.reach, self.group = first, last, reach, group
        near = ClosedPeriod.objects.between(first - reach, last + reach)
        self.periods = [period for period in near if period != without]
        self._readers = {one.pk: stored_days.Reader(one, group.pk if group else None) for one in self.periods}

    def __contains__(self, day: date) -> bool:
        return any(period.first <= day <= period.last for period in self.periods)

    def between(self, first: date, last: date) -> list[ClosedPeriod]:
        return [period for period in self.periods if period.first <= last and period.last >= first]

    def open_range(self, first: date, last: date) -> tuple[date, date] | None:
        """These dates without the closed ones at either end. None if all are closed."""
        for period in self.periods:
            if period.first <= first <= period.last:
                first = period.last + DAY
        for period in reversed(self.periods):
            if period.first <= last <= period.last:
                last = period.first - DAY
        return (first, last) if first <= last else None

    def people(self, among: QuerySet[Person], first: date, last: date) -> dict[int, Person]:
        """Those whom these dates list, with the ids, names and references that they had then."""
        # The sum keeps SQLite to the index of people, so that one person does not cost everyone's sheets.
        rows = ClosedSheet.objects.alias(of=F("period_id") + 0).filter(
            of__in=[one.pk for one in self.between(first, last)], person__in=among.order_by().values("pk")
        )
        named = {
            record: (name, reference)
            for record, name, reference, groups in rows.order_by("period__first").values_list(
                "record", "name", "reference", "groups"
            )
            if not self.group
            or any(
                group == self.group.pk and since <= last.isoformat() and until >= first.isoformat()
                for group, since, until in groups
            )
        }
        people = {
            pk: Person(pk=pk, name=name, reference=reference) for pk, (name, reference) in named.items()
        }
        for person in people.values():
            person.refresh_search_text()
        return people

    def held(self, person_ids: list[int], periods: Iterable[ClosedPeriod], detail: Detail) -> dict[int, Held]:
        found: dict[int, Held] = defaultdict(Held)
        rows = ClosedSheet.objects.filter(about(person_ids, "record"), period__in=periods)
        # As text, which is parsed and checked in one quick step.
        for record, person, period, text in rows.values_list(
            "record", "person", "period", Cast("days", TextField())
        ):
            own, reader = found[record], self._readers[period]
            own.merged_into = person if person != record else None
            if detail == Detail.DAYS_OF_LEAVE:
                own.days.update(stored_days.leave_only(text, self._wanted))
                continue
            own.days.update(reader.days(stored := stored_days.parse(text), self._wanted))
            inner = reader.period.first + self.reach, reader.period.last - self.reach
            own.counted += [
                (began, ended)
                for when, day in stored.days.items()
                if not inner[0] <= when <= inner[1]
                for began, ended, _forgotten in day.stays
                if began and ended
            ]
        return found

    def _wanted(self, day: date) -> bool:
        return self.first <= day <= self.last
