"""Taking a face, or a whole person, out of the site."""

from django.db import transaction
from django.utils import timezone

from core.accounts import audit
from enrollment import signals
from enrollment.captures import discard_held, look_again
from enrollment.people.locks import lock_with_look_alikes
from enrollment.people.models import Person
from enrollment.people.registry import personal_data


@transaction.atomic
def remove_face(person: Person) -> None:
    """Delete the person's face. They are not recognised from the next request on, and jobs then retrain."""
    person = Person.objects.locked(person.pk) or person
    for data in personal_data():
        data.remove_face(person)
    signals.captures_removed.send(None, person_id=person.pk)
    look_again(*person.holding.values_list("pk", flat=True))


def withdraw(person: Person, actor: object) -> None:
    """Their face goes; their attendance and PIN stay."""
    for data in personal_data():
        data.thin_out(person, erasing=False)
    _withdraw(person, actor)


def erase(person: Person, actor: object) -> None:
    for data in personal_data():
        data.thin_out(person, erasing=True)
    _erase(person, actor)


@transaction.atomic
def _withdraw(person: Person, actor: object) -> None:
    _remove_face_everywhere(person, actor)
    for data in personal_data():
        data.withdraw(person)
    person.consents.filter(withdrawn_at=None).update(withdrawn_at=timezone.now())
    person.withdrawal_links.all().delete()
    person.invitations.all().delete()
    audit.record(actor, audit.Action.WITHDREW_CONSENT, person.pk)


@transaction.atomic
def _erase(person: Person, actor: object) -> None:
    _remove_face_everywhere(person, actor)
    for data in personal_data():
        data.erase(person)
    audit.record(actor, audit.Action.ERASED_PERSON, person.pk)
    person.delete()


def _remove_face_everywhere(person: Person, actor: object) -> None:
    """Also discard other people's captures that are held for matching this person.

    They probably show the same face, which would otherwise go live under the other name.
    """
    lock_with_look_alikes(person.pk)
    for other in person.holding.all():
        discard_held(other, actor)
    remove_face(person)
