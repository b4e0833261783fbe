"""Every write of a check-in. Each takes the person's lock, so two at once are handled one by one."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import gap_index, signals
from attendance.models import AttendanceSettings, CheckIn, Direction, How, Mode
from core.accounts import audit
from core.local_time import EARLIEST
from core.web.errors import Refusal
from enrollment.people.models import Person

CLOCK_TOLERANCE = timedelta(minutes=5)  # another computer's "now" may be this far ahead
PEOPLE_PER_TRANSACTION = 100


class Recorded(NamedTuple):
    check_in: CheckIn
    repeated: bool  # nothing new was stored: `check_in` is their entry of a moment ago


def check_time(at: datetime) -> None:
    """For a time that someone typed or sent."""
    if at.date() < EARLIEST:
        raise ValidationError(_("This time is too long ago."))
    if at > timezone.now() + CLOCK_TOLERANCE:
        raise ValidationError(_("This time is in the future."))


@transaction.atomic
def record_at_kiosk(
    person: Person, *, mode: str, how: str, kiosk_name: str, doubts: Sequence[str] = ()
) -> Recorded:
    if not Person.objects.require(person.pk).is_active:
        raise Refusal("deactivated", _("This person has been deactivated."), 409)
    now, settings = timezone.now(), AttendanceSettings.load()
    last = person.check_ins.valid().filter(at__lte=now + CLOCK_TOLERANCE).in_order().last()
    inside = last is not None and last.direction == Direction.IN and now - last.at <= settings.longest_stay
    # Coming back through an entrance always counts, or the roll call would say that they had left.
    returning = mode == Mode.IN and not inside
    if last and not returning and now - last.at < timedelta(minutes=settings.repeat_minutes):
        return Recorded(last, repeated=True)
    direction = mode if mode != Mode.BOTH else Direction.OUT if inside else Direction.IN
    [check_in] = _store([person], direction, now, how=how, made_by=kiosk_name, doubts=list(doubts))
    return Recorded(check_in, repeated=False)


@transaction.atomic
def undo(check_in: CheckIn) -> None:
    """Undoing twice is the same as once."""
    Person.objects.require(check_in.person_id)
    if CheckIn.objects.filter(replaces=check_in).exists():
        raise _already_changed()
    _void(check_in, check_in.made_by, _("Undone at the kiosk"))


@transaction.atomic
def swap(check_in: CheckIn) -> CheckIn:
    """The entry that takes its place: the same time, the other direction."""
    other = Direction.OUT if check_in.direction == Direction.IN else Direction.IN
    return _replace(check_in, other, check_in.at, check_in.how, check_in.made_by, _("Swapped at the kiosk"))


@transaction.atomic
def add(person: Person, direction: str, at: datetime, reason: str, actor: object) -> CheckIn:
    """A manual entry. Sending the same one again returns the first."""
    Person.objects.require(person.pk)
    return _add([person], direction, at, reason, actor)[0]


def add_for_many(people: Iterable[Person], direction: str, at: datetime, reason: str, actor: object) -> None:
    """In short transactions, so that kiosks get their turn. Sending it again adds nothing twice."""
    ids = sorted(person.pk for person in people)
    for start in range(0, len(ids), PEOPLE_PER_TRANSACTION):
        some = Person.objects.filter(pk__in=ids[start : start + PEOPLE_PER_TRANSACTION])
        with transaction.atomic():
            _add(list(some.order_by("pk").select_for_update()), direction, at, reason, actor)


@transaction.atomic
def correct(check_in: CheckIn, direction: str, at: datetime, reason: str, actor: object) -> CheckIn:
    new = _replace(check_in, direction, at, How.MANUAL, str(actor)[:200], reason)
    audit.record(actor, audit.Action.CHANGED_CHECK_IN, new.person_id, f"corrected entry {check_in.pk}")
    return new


@transaction.atomic
def void(check_in: CheckIn, reason: str, actor: object) -> None:
    Person.objects.require(check_in.person_id)
    if _void(check_in, str(actor)[:200], reason):
        audit.record(actor, audit.Action.CHANGED_CHECK_IN, check_in.person_id, f"voided entry {check_in.pk}")


def _add(people: list[Person], direction: str, at: datetime, reason: str, actor: object) -> list[CheckIn]:
    there = list(CheckIn.objects.valid().filter(person__in=people, at=at, direction=direction))
    done = {check_in.person_id for check_in in there}
    rest = [person for person in people if person.pk not in done]
    new = _store(rest, direction, at, how=How.MANUAL, made_by=str(actor)[:200], reason=reason) if rest else []
    for check_in in new:
        audit.record(actor, audit.Action.CHANGED_CHECK_IN, check_in.person_id, f"added entry {check_in.pk}")
    return there + new


def _store(people: list[Person], direction: str, at: datetime, **fields: Any) -> list[CheckIn]:
    new = CheckIn.objects.bulk_create(
        CheckIn(person=person, direction=direction, at=at, **fields) for person in people
    )
    gap_index.refresh_around(at, [person.pk for person in people])
    signals.stored.send(None, check_ins=new)
    return new


def _void(check_in: CheckIn, by: str, reason: str) -> bool:
    still_valid = CheckIn.objects.valid().filter(pk=check_in.pk, person=check_in.person_id)
    if not still_valid.update(voided_at=timezone.now(), voided_by=by, void_reason=reason):
        return False
    check_in.refresh_from_db()
    gap_index.refresh_around(check_in.at, [check_in.person_id])
    signals.voided.send(None, check_in=check_in)
    return True


def _replace(old: CheckIn, direction: str, at: datetime, how: str, by: str, reason: str) -> CheckIn:
    person = Person.objects.require(old.person_id)
    if not _void(old, by, reason):
        raise _already_changed()
    doubts = (
        [] if how == How.MANUAL else old.doubts
    )  # an operator vouches for a correction; a swap clears nothing
    return _store([person], direction, at, how=how, made_by=by, reason=reason, replaces=old, doubts=doubts)[0]


def _already_changed() -> Refusal:
    return Refusal("already_changed", _("This entry has already been corrected or voided."), 409)
