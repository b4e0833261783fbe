"""Every write of a check-in. Each takes the person's lock, so two at once are handled one by one."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import gap_index, signals
from attendance.directions import guess
from attendance.models import AttendanceSettings, CheckIn, Device, Direction, How, Mode, Place
from attendance.schedules.rota import Rota
from attendance.schedules.timetables import Timetable
from core.accounts import audit
from core.local_time import DAY, EARLIEST
from core.models import Site
from core.web.errors import Refusal
from enrollment.people.models import Person

CLOCK_TOLERANCE = timedelta(minutes=5)  # another computer's "now" may be this far ahead
PEOPLE_PER_TRANSACTION = 100


class Recorded(NamedTuple):
    check_in: CheckIn
    repeated: bool  # nothing new was stored: `check_in` is their entry of a moment ago


def check_time(at: datetime) -> None:
    """Refuses a typed or sent time that is in the future, or implausibly old."""
    if at.date() < EARLIEST:
        raise ValidationError(_("This time is too long ago."))
    if at > timezone.now() + CLOCK_TOLERANCE:
        raise ValidationError(_("This time is in the future."))


@transaction.atomic
def record_at_kiosk(
    person: Person,
    *,
    device: Device,
    mode: str,
    how: str,
    doubts: Sequence[str] = (),
    at: datetime | None = None,
    direction: str = "",
    key: str = "",
    offline: bool = False,
) -> Recorded:
    """A visit that was queued offline brings its time, the direction that was chosen, and a key."""
    person, settings = Person.objects.require(person.pk), AttendanceSettings.load()
    until = at or timezone.now() + CLOCK_TOLERANCE
    at = at or timezone.now()
    # `key__gt` repeats the index's condition, without which SQLite would not use it.
    if key and (sent_before := CheckIn.objects.filter(device=device, key=key, key__gt="").first()):
        return Recorded(sent_before, repeated=True)
    if person.deactivated_at and person.deactivated_at <= at:
        raise Refusal("deactivated", _("This person has been deactivated."), 409)
    last = person.check_ins.valid().filter(at__lte=until).in_order().last()
    if not direction and mode != Mode.BOTH:
        direction = mode
    elif not direction and not settings.people_check_out:
        direction = Direction.IN
    elsewhere = _was_elsewhere(last, device)
    # A change of direction or place always counts, or the roll call would be wrong.
    same_again = last is not None and direction in ("", last.direction) and not elsewhere
    if last and same_again and at - last.at < timedelta(minutes=settings.repeat_minutes):
        return Recorded(last, repeated=True)
    if not direction:
        inside = last is not None and last.direction == Direction.IN and at - last.at <= settings.longest_stay
        direction = guess(at, last.at if last else None, inside, elsewhere, _timetable_around(person, at))
    origin = {"device": device, "place_id": device.place_id, "made_by": device.name, "key": key}
    [check_in] = _store([person], direction, at, how=how, doubts=list(doubts), offline=offline, **origin)
    return Recorded(check_in, repeated=False)


@transaction.atomic
def record_at_camera(person: Person, device: Device, direction: str, at: datetime) -> CheckIn | None:
    """People pass a camera without meaning to, so an entry is stored only if it changes their state."""
    person, settings = Person.objects.require(person.pk), AttendanceSettings.load()
    last = person.check_ins.valid().filter(at__lte=at + CLOCK_TOLERANCE).in_order().last()
    elsewhere = _was_elsewhere(last, device)
    # A recent entry in either direction counts: cameras on both sides of a door may see one passage.
    just_now = last and not elsewhere and at - last.at < timedelta(minutes=settings.repeat_minutes)
    if last and last.direction == Direction.IN and at - last.at <= settings.longest_stay:
        due = (
            direction == Direction.OUT
            or not settings.people_check_out
            or guess(at, last.at, True, elsewhere, _timetable_around(person, at)) == Direction.IN
        )
    else:
        due = direction == Direction.IN
    if just_now or not due or not person.is_active:
        return None
    origin = {"device": device, "place_id": device.place_id, "made_by": device.name}
    return _store([person], direction, at, how=How.CAMERA, **origin)[0]


@transaction.atomic
def undo(check_in: CheckIn) -> None:
    """Undoing twice is the same as once."""
    Person.objects.require(check_in.person_id)
    if CheckIn.objects.filter(replaces=check_in).exists():
        raise already_changed()
    _void(check_in, check_in.made_by, _("Undone at the kiosk"))


@transaction.atomic
def swap(check_in: CheckIn) -> CheckIn:
    """Replaces an entry with one in the other direction at the same time, and returns the new one."""
    other = Direction.OUT if check_in.direction == Direction.IN else Direction.IN
    return _replace(check_in, other, check_in.at, check_in.how, check_in.made_by, _("Swapped at the kiosk"))


@transaction.atomic
def add(
    person: Person,
    direction: str,
    at: datetime,
    reason: str,
    actor: object,
    place: Place | None = None,
    **origin: Any,
) -> CheckIn:
    """A manual entry. Sending the same one again returns the first."""
    Person.objects.require(person.pk)
    return _add([person], direction, at, reason, actor, place=place, **origin)[0].check_in


def add_for_many(
    people: Iterable[Person],
    direction: str,
    at: datetime,
    reason: str,
    actor: object,
    place: Place | None = None,
) -> int:
    """Returns how many entries were new. It uses short transactions, so that kiosks get their turn."""
    ids, added = sorted(person.pk for person in people), 0
    for start in range(0, len(ids), PEOPLE_PER_TRANSACTION):
        some = Person.objects.filter(pk__in=ids[start : start + PEOPLE_PER_TRANSACTION])
        with transaction.atomic():
            locked = list(some.order_by("pk").select_for_update())
            added += sum(not one.repeated for one in _add(locked, direction, at, reason, actor, place=place))
    return added


@transaction.atomic
def correct(check_in: CheckIn, direction: str, at: datetime, reason: str, actor: object) -> CheckIn:
    new = _replace(check_in, direction, at, How.MANUAL, audit.name_of(actor), reason)
    audit.record(actor, audit.Action.CHANGED_CHECK_IN, new.person_id, f"corrected entry {check_in.pk}")
    return new


@transaction.atomic
def void(check_in: CheckIn, reason: str, actor: object) -> None:
    Person.objects.require(check_in.person_id)
    if _void(check_in, audit.name_of(actor), reason):
        audit.record(actor, audit.Action.CHANGED_CHECK_IN, check_in.person_id, f"voided entry {check_in.pk}")


def _was_elsewhere(last: CheckIn | None, device: Device) -> bool:
    return bool(last and last.place_id and device.place_id and last.place_id != device.place_id)


def _timetable_around(person: Person, at: datetime) -> Timetable:
    zone = Site.load().zone
    day = at.astimezone(zone).date()
    return Rota(day - DAY, day + DAY, zone).timetables([person])[person.pk]


def _add(
    people: list[Person], direction: str, at: datetime, reason: str, actor: object, **origin: Any
) -> list[Recorded]:
    there = list(CheckIn.objects.valid().filter(person__in=people, at=at, direction=direction))
    done = {check_in.person_id for check_in in there}
    rest = [person for person in people if person.pk not in done]
    fields = {"how": How.MANUAL, "made_by": audit.name_of(actor), "reason": reason, **origin}
    new = _store(rest, direction, at, **fields) if rest else []
    for check_in in new:
        audit.record(actor, audit.Action.CHANGED_CHECK_IN, check_in.person_id, f"added entry {check_in.pk}")
    return [Recorded(check_in, repeated=check_in.person_id in done) for check_in in there + new]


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
        raise already_changed()
    # An operator's correction clears the entry's doubts. A swap at the kiosk keeps them.
    doubts = [] if how == How.MANUAL else old.doubts
    kept = {"device_id": old.device_id, "place_id": old.place_id, "doubts": doubts}
    return _store([person], direction, at, how=how, made_by=by, reason=reason, replaces=old, **kept)[0]


def already_changed() -> Refusal:
    return Refusal("already_changed", _("This entry has already been corrected or voided."), 409)
