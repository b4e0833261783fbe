"""What becomes of a person's PIN, their visits to review, and attempts that are following them."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from devices.kiosks import attempts
from devices.kiosks.models import OpenAttempt, Pin, Review
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows


class Data(PersonalData):
    rows = [Rows(Pin, OnMerge.CUSTOM), Rows(OpenAttempt, OnMerge.CUSTOM), Rows(Review, OnMerge.MOVE)]
    card = "kiosks/person_card.html"

    def merge(self, source: Person, target: Person) -> None:
        attempts.forget(source.pk)
        if not Pin.objects.filter(person=target).exists():
            Pin.objects.filter(person=source).update(person=target)

    def lost_in_merge(self, source: Person, target: Person) -> Iterator[str]:
        if Pin.objects.filter(person__in=[source, target]).count() == 2:
            yield _("Their PIN")

    def remove_face(self, person: Person) -> None:
        attempts.forget(person.pk)
        person.reviews.update(strip=None)
