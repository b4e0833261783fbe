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
from enrollment.people.models import Person, PersonQuerySet, fold


def find(name: str, key: object) -> Person | None:
    """Two people can share a name in Facesite. Such a name is refused, since either could be meant."""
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
    """The person, and whether they are new. It locks, since clients send a new subject's photos at once."""
    with one_at_a_time(f"subject {name.casefold()}"), transaction.atomic():
        if person := find(name, key):
            return person, False
        person = Person.objects.create(name=name)
        memberships.choose_groups(person, (), key)
        state_consent(person, key)
        audit.record(key, audit.Action.ADDED_PERSON, person.pk)
        return person, True


def state_consent(person: Person, key: object) -> None:
    """Records consent as stated by the key. After a withdrawal it refuses: clients resend photos unasked."""
    if not person.consents.exists():
        changes.record_consent(person, Consent.Route.API, f"Stated by {key}, through CompreFace's API")
    elif not person.has_consented():
        raise Refusal("no_consent", _("This person has withdrawn their consent."), 409)


@transaction.atomic
def rename(person: Person, name: str, key: object) -> Person:
    """Returns the person who then has that name. If someone else had it, the two are merged."""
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


def erase(people: PersonQuerySet, key: object) -> int:
    """Returns how many. A CompreFace client means to delete faces, so it may not erase anyone's check-ins."""
    if CheckIn.objects.filter(person__in=people).exists():
        detail = _("This would also erase check-ins. Delete the examples, or erase the person in Facesite.")
        raise Refusal("has_attendance", detail, 409)
    for person in (everyone := list(people)):
        erasure.erase(person, key)
    return len(everyone)
