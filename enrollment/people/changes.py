"""Changes to a person that are more than editing a field."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from core.accounts import audit
from core.tokens import digest, new_token
from core.web.errors import Refusal
from enrollment import captures, signals
from enrollment.faces import enrolled_face
from enrollment.models import Consent, ConsentSettings, Invitation, State, WithdrawalLink
from enrollment.people import memberships
from enrollment.people.locks import lock_with_look_alikes
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, personal_data
from enrollment.review import showing


def require_active(person: Person) -> None:
    if not person.is_active:
        raise Refusal("deactivated", _("This person is deactivated. Reactivate them first."), 409)


def record_consent(person: Person, route: Consent.Route, wording: str = "", language: str = "") -> Consent:
    """`wording` defaults to the site's own."""
    wording = wording or str(ConsentSettings.load())
    return Consent.objects.create(person=person, route=route, wording=wording, language=language)


@transaction.atomic
def invite(person: Person, actor: object, token: str | None = None) -> str:
    """The path of a new enrollment link, which takes the place of their earlier ones."""
    person.invitations.all().delete()
    audit.record(actor, audit.Action.INVITED_PERSON, person.pk)
    token = token or new_token()
    Invitation.objects.create(person=person, token_hash=digest(token))
    return reverse("enroll-by-link", args=[token])


def withdrawal_path(person: Person) -> str:
    """The path of a new private link with which they can withdraw."""
    return reverse("withdraw", args=[WithdrawalLink.issue(person=person)[1]])


@transaction.atomic
def set_active(person: Person, active: bool, actor: object) -> None:
    person.deactivated_at = Person.objects.require(person.pk).deactivated_at
    if person.is_active == active:
        return
    was, person.deactivated_at = person.deactivated_at, None if active else timezone.now()
    person.save(update_fields=["deactivated_at"])
    person.invitations.all().delete()
    signals.activation_changed.send(None, person=person, was_deactivated_at=was)
    action = audit.Action.REACTIVATED_PERSON if active else audit.Action.DEACTIVATED_PERSON
    audit.record(actor, action, person.pk)


@transaction.atomic
def confirm_held(person: Person, actor: object) -> None:
    """They are a different person from the one whom they look like."""
    lock_with_look_alikes(person.pk)
    person.distinct_from.add(*filter(None, [Person.objects.require(person.pk).held_for_id]))
    Person.objects.filter(pk=person.pk).update(held_for=None)
    person.captures.filter(state=State.HELD).update(state=State.ACCEPTED)
    captures.look_again(person.pk)
    audit.record(actor, audit.Action.CONFIRMED_FACE, person.pk)


def has_another_face(person: Person, other: Person) -> bool:
    """Whether `person` is recognised by a face that is not `other`'s. They are then two people."""
    own, others = enrolled_face(person.pk).live, enrolled_face(other.pk).captures
    return bool(own and others) and not showing(others, own)


def lost_in_merge(source: Person, target: Person) -> list[str]:
    return [loss for data in personal_data()[::-1] for loss in data.lost_in_merge(source, target)]


@transaction.atomic
def merge(source: Person, target: Person, actor: object) -> None:
    """They are one person: `target` gets the captures and records of `source`, who is deleted."""
    lock_with_look_alikes(source.pk, target.pk)
    source, target = Person.objects.require(source.pk), Person.objects.require(target.pk)
    memberships.require_staying([source.pk, target.pk], actor)
    if has_another_face(source, target):
        raise Refusal("another_face", _("These two have different faces, so they cannot be merged."), 409)
    if source.is_active:
        set_active(target, True, actor)
    for data in personal_data():
        for rows in data.rows:
            if rows.on_merge is OnMerge.MOVE:
                rows.of(source).update(**{rows.field: target.pk})
        data.merge(source, target)
    source_id, waiting = source.pk, list(source.holding.values_list("pk", flat=True))
    source.delete()
    target.reference = target.reference or source.reference
    target.email = target.email or source.email
    target.created_at = min(target.created_at, source.created_at)
    target.save(update_fields=["reference", "email", "search_text", "created_at"])
    signals.captures_removed.send(None, person_id=source_id)
    captures.look_again(target.pk, *waiting)
    audit.record(actor, audit.Action.MERGED_PEOPLE, target.pk, f"from person {source_id}")
