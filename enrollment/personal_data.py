"""What becomes of a person's own record, consents, links and captures."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.accounts.models import AuditEntry
from enrollment import strays
from enrollment.models import (
    ACCEPTED_STATES,
    Batch,
    Capture,
    Consent,
    Feature,
    Invitation,
    State,
    WithdrawalLink,
)
from enrollment.people import memberships
from enrollment.people.models import Group, Membership, Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from enrollment.people.spelling import Spellings


class Data(PersonalData):
    rows = [
        Rows(Batch, OnMerge.CUSTOM),
        Rows(Capture, OnMerge.CUSTOM, exported=False),  # see `export`
        Rows(Consent, OnMerge.MOVE),
        Rows(WithdrawalLink, OnMerge.MOVE),
        Rows(Invitation, OnMerge.LEAVE),
        Rows(AuditEntry, OnMerge.LEAVE, "person_id"),  # it holds no name, and outlives them
        Rows(Membership, OnMerge.CUSTOM),
        # These would tell whom they look like.
        Rows(Person, OnMerge.LEAVE, "held_for", exported=False),
        Rows(Person.distinct_from.through, OnMerge.CUSTOM, "from_person", exported=False),
        Rows(Person.distinct_from.through, OnMerge.CUSTOM, "to_person", exported=False),
    ]

    def merge(self, source: Person, target: Person) -> None:
        source.batches.update(person=target, replaces=False)
        source.captures.filter(state__in=ACCEPTED_STATES).update(state=State.ACCEPTED)
        source.captures.update(person=target)
        memberships.merge(source, target)
        target.distinct_from.add(*source.distinct_from.exclude(pk=target.pk))

    def lost_in_merge(self, source: Person, target: Person) -> Iterator[str]:
        yield _("The record of %s") % source.name
        if source.reference and target.reference:
            yield _("Their reference, %s") % source.reference
        if source.email and target.email and source.email != target.email:
            yield _("Their e-mail address, %(address)s") % {"address": source.email}
        if source.turn_exempt and not target.turn_exempt:
            yield _("Their exemption from the head turn")
        if source.invitations.exists():
            yield _("Their enrollment link")

    def remove_face(self, person: Person) -> None:
        person.batches.all().delete()
        # They may also be in a photo that was sent for someone else.
        strays.forget(Capture.objects.all())
        named = Capture.objects.filter(state__in=set(State) - {State.LIVE}).exclude(file_name="")
        spellings = Spellings(person.name)
        for pk, file_name in named.values_list("pk", "file_name"):
            if spellings.are_in(file_name):
                named.filter(pk=pk).update(file_name="")
        Person.objects.filter(pk=person.pk).update(enrolled_at=None, held_for=None)

    def export(self, person: Person) -> Iterator[QuerySet[Any]]:
        yield Person.objects.filter(pk=person.pk)
        yield Group.with_archived.filter(pk__in=person.memberships.values("group"))
        own = person.captures.exclude(state=State.STRAY)  # a stray may show someone else
        yield own
        yield Feature.objects.filter(capture__in=own)
        yield from super().export(person)
