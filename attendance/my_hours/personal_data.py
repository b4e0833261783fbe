"""What becomes of a person's link and requests."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from attendance.my_hours.models import HoursLink, Request
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows


class Data(PersonalData):
    rows = [Rows(HoursLink, OnMerge.LEAVE), Rows(Request, OnMerge.MOVE)]
    card = "requests/person_card.html"

    def lost_in_merge(self, source: Person, target: Person) -> Iterator[str]:
        if HoursLink.objects.filter(person=source).exists():
            yield _("Their My hours link")
