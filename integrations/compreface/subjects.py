"""A subject is a person, found by their name in any letter case."""

from django.db import transaction
from django.utils.translation import gettext as _

from attendance.models import CheckIn
from core.accounts import audit
from core.once.turns import one_at_a_time
from core.web.errors import Refusal
from enrollment import erasure
from enrollment.models import Consent
from enrollment.people import changes, memberships
from enrollment.people.models import Person, fold


def find(name: str, key: object) -> Person | None:
    """Names need not be unique here, and a call must never reach the wrong one of two."""
    similar = Person.objects.visible_to(key).filter(search_text__startswith=fold(name))
    found = [person for person in similar if person.name.casefold() == name.casefold()]
    if len(found) > 1:
        raise Refusal("ambiguous", _("Several people have this name. Rename one of them in Facesite."))
    return found[0] if found else None


def require(name: str, key: object) -> Person:
    if person := find(name, key):
        return person
    raise Refusal("subject_not_found", _("There is no such subject."), 404)


def find_or_add(name: str, key: object) -> tuple[Person, bool]:
    """Also whether they are new. Clients send a new subject's first examples all at once."""
    with one_at_a_time(f"subject {name.casefold()}"), transaction.atomic():
        if person := find(name, key):
            return person, False
        person = Person.objects.create(name=name)
        memberships.choose_groups(person, (), key)
        state_consent(person, key)
        audit.record(key, audit.Action.ADDED_PERSON, person.pk)
        return person, True


def state_consent(person: Person, key: object) -> None:
    """CompreFace's calls have no field for it. A withdrawal stands, since clients retrain on their own."""
    if not person.consents.exists():
        changes.record_consent(person, Consent.Route.API, f"Stated by {key}, through CompreFace's API")
    elif not person.has_consented():
        raise Refusal("no_consent", _("This person has withdrawn their consent."), 409)


@transaction.atomic
def rename(person: Person, name: str, key: object) -> Person:
    """Whoever has that name afterwards. If it is someone else, the two are merged."""
    if (other := find(name, key)) and other != person:
        if person.held_for != other and person.check_ins.exists() and other.check_ins.exists():
            raise Refusal("has_attendance", _("Both have check-ins, so they may be two people."), 409)
        changes.merge(person, other, key)
        return other
    person = Person.objects.require(person.pk)
    person.name = name
    person.save(update_fields=["name", "search_text"])
    audit.record(key, audit.Action.CHANGED_PERSON, person.pk, "name")
    return person


def erase_all(key: object) -> int:
    """A client that clears its faces does not know that it would clear a site's attendance too."""
    people = Person.objects.visible_to(key)
    if CheckIn.objects.filter(person__in=people).exists():
        detail = _("This would also erase check-ins. Delete the examples, or the subjects one by one.")
        raise Refusal("has_attendance", detail, 409)
    for person in (everyone := list(people)):
        erasure.erase(person, key)
    return len(everyone)
