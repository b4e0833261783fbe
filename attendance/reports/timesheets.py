"""Each person's days, as pages, exports and the API share them."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from attendance.models import CheckIn
from attendance.reports.live import LivePeriod
from attendance.reports.sheets import Sheet
from enrollment.people.models import Person

PEOPLE_PER_BATCH = 50


class Period(LivePeriod):
    def relevant(self, people: QuerySet[Person]) -> QuerySet[Person]:
        """Without those who had been deactivated before, unless they have entries in it."""
        entries = CheckIn.objects.valid().filter(person=OuterRef("pk"), at__range=(self.begins, self.ends))
        return people.filter(Q(deactivated_at=None) | Q(deactivated_at__gte=self.begins) | Exists(entries))

    def stream(self, people: QuerySet[Person]) -> Iterator[Sheet]:
        """For any number of people, in bounded memory."""
        everyone = list(people)
        for start in range(0, len(everyone), PEOPLE_PER_BATCH):
            yield from self.sheets(everyone[start : start + PEOPLE_PER_BATCH])
