"""What becomes of a person's own record, consents, links and captures."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from core.accounts.models import AuditEntry
from enrollment.models import Capture, Consent, Feature, Invitation, WithdrawalLink, not_replaced
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from enrollment.review import forget_strays


class Data(PersonalData):
    rows = [
        Rows(Capture, OnMerge.CUSTOM),
        Rows(Consent, OnMerge.MOVE),
        Rows(WithdrawalLink, OnMerge.MOVE),
        Rows(Invitation, OnMerge.LEAVE),
        Rows(AuditEntry, OnMerge.LEAVE, "person_id"),  # it holds no name, and outlives them
        Rows(Person.groups.through, OnMerge.CUSTOM, exported=False),
        # These would tell whom they look like.
        Rows(Person, OnMerge.LEAVE, "held_for", exported=False),
        Rows(Person.distinct_from.through, OnMerge.CUSTOM, "from_person", exported=False),
        Rows(Person.distinct_from.through, OnMerge.CUSTOM, "to_person", exported=False),
    ]

    def merge(self, source: Person, target: Person) -> None:
        # An old face that the held one was to replace may be someone else's.
        accepted = list(source.captures.filter(status=Capture.Status.ACCEPTED))
        source.captures.filter(pk__in=[c.pk for c in set(accepted) - set(not_replaced(accepted))]).delete()
        source.captures.update(person=target, live=False, replaces=False)
        target.groups.add(*source.groups.all())
        target.distinct_from.add(*source.distinct_from.exclude(pk=target.pk))

    def remove_face(self, person: Person) -> None:
        forget_strays(Capture.objects.all())  # any of them may show this person
        person.captures.all().delete()
        Person.objects.filter(pk=person.pk).update(enrolled_at=None, held_for=None)

    def export(self, person: Person) -> Iterator[QuerySet[Any]]:
        yield Person.objects.filter(pk=person.pk)
        yield person.groups.all()
        yield Feature.objects.filter(capture__person=person)
        yield from super().export(person)
