"""Every change to shifts. None of them reaches a shift that has begun, so earlier marks stay as they are."""

from copy import copy
from datetime import date, time, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.schedules.models import EVERY_DAY, Cancellation, SetMark, Shift
from attendance.schedules.rota import Rota
from attendance.schedules.timetables import on_date
from core.accounts import audit
from core.local_time import DAY
from core.models import Site
from core.web.errors import Refusal
from enrollment.people.locks import lock_people
from enrollment.people.models import Person

# For this long a new shift can be deleted with its marks, as a mistake.
TIME_TO_UNDO = timedelta(days=1)
PATTERN = ("every_weeks", "days_on", "days_off")
DESCRIPTION = (
    "name",
    "group",
    "person",
    "place",
    "start",
    "end",
    "grace_minutes",
    "first",
    "last",
    "weekdays",
)


@transaction.atomic
def add(shift: Shift, actor: object) -> Shift:
    """It may begin in the past. Adding the same one again returns the first."""
    _settle(shift)
    shift.cycle_start = shift.first
    same = Shift.objects.filter(**{name: getattr(shift, name) for name in (*DESCRIPTION, *PATTERN)})
    if there := same.first():
        return there
    shift.save()
    _audit(actor, "added", shift)
    return shift


def first_open_day(*versions: Shift) -> date:
    """The first date on which none of these has begun yet."""
    zone, now = Site.load().zone, timezone.now()
    today = now.astimezone(zone).date()
    begun = any(shift.falls_on(today) and on_date(shift, today, zone).start <= now for shift in versions)
    return today + DAY if begun else today


@transaction.atomic
def edit(shift: Shift, fields: dict[str, Any], since: date | None, actor: object) -> Shift:
    """Applies `fields` from `since`, or from the first date on which the shift has not begun.

    If the shift has earlier dates, it ends there, and a new one that follows it is returned.
    """
    old = _locked(shift)
    new = copy(old)
    for name, value in fields.items():
        setattr(new, name, value)
    if fields.get("weekdays") and not fields.get("days_on"):
        new.days_on = None
    _settle(new)
    if all(getattr(new, name) == getattr(old, name) for name in (*DESCRIPTION, *PATTERN)):
        return old
    since = max(since or timezone.localdate(timezone=Site.load().zone), old.first)
    if any(getattr(new, name) != getattr(old, name) for name in PATTERN):
        new.cycle_start = since
    new.first = max(since, first_open_day(old, new))
    if old.last and old.last < new.first:
        raise Refusal("shift_over", _("This shift is over by then, and its past does not change."), 409)
    if new.last and new.last < new.first:
        end(old, new.last + DAY, actor)
        return _locked(old)
    if new.first > old.first:
        new.pk = None
        Shift.objects.filter(pk=old.pk).update(last=new.first - DAY)
    new.save()
    for model in (Cancellation, SetMark):
        model.objects.filter(shift=old, date__gte=new.first).update(shift=new)
    _pass_on_leave(old, new, first__gte=new.first)
    needless = [one.pk for one in new.cancellations.all() if not new.falls_on(one.date)]
    _drop_changes(new.cancellations.filter(pk__in=needless))
    _audit(actor, f"changed from {new.first}", old)
    return new


@transaction.atomic
def end(shift: Shift, since: date | None, actor: object) -> None:
    """Stops the shift from `since`, or from the first date on which it has not begun."""
    shift = _locked(shift)
    since = max(since or shift.first, first_open_day(shift))
    _audit(actor, f"ended from {since}", shift)
    _drop_changes(shift.cancellations.filter(date__gte=since))
    if since <= shift.first:
        shift.delete()
    elif not shift.last or shift.last >= since:
        Shift.objects.filter(pk=shift.pk).update(last=since - DAY)


def can_be_deleted(shift: Shift) -> bool:
    return timezone.now() - shift.created_at < TIME_TO_UNDO


@transaction.atomic
def delete(shift: Shift, actor: object) -> None:
    if not can_be_deleted(shift := _locked(shift)):
        raise Refusal("too_late", _("This shift has a past. It can be ended, but not deleted."), 409)
    _audit(actor, "deleted", shift)
    _drop_changes(shift.cancellations.all())
    shift.delete()


@transaction.atomic
def cancel(shift: Shift, day: date, actor: object) -> None:
    _cancel(shift, day, None)
    _audit(actor, f"cancelled on {day}", shift)


@transaction.atomic
def move(shift: Shift, day: date, to: date, start: time | None, end: time | None, actor: object) -> None:
    moved = _single(shift, to, _cancel(shift, day, None), start=start, end=end)
    if to == day:
        _pass_on_leave(shift, moved, first=day)
    _audit(actor, f"moved from {day} to {to}", shift)


@transaction.atomic
def swap(shift: Shift, day: date, person: Person, other: Person, other_day: date, actor: object) -> None:
    """`other` takes this shift, and `person` takes whatever shifts `other` has on `other_day`."""
    lock_people([person.pk, other.pk])
    own, theirs = _shifts_of(person, day), _shifts_of(other, other_day)
    if shift not in own:
        raise Refusal("not_expected", _("%s is not expected at this shift.") % person.name, 409)
    if shift in _shifts_of(other, day):
        raise Refusal("already_expected", _("%s is already expected at this shift.") % other.name, 409)
    _single(shift, day, _cancel(shift, day, person), group=None, person=other)
    for taken in theirs:
        if taken not in _shifts_of(person, other_day):
            _single(taken, other_day, _cancel(taken, other_day, other), group=None, person=person)
    _audit(actor, f"swapped on {day}", shift)


@transaction.atomic
def restore(cancellation: Cancellation, actor: object) -> None:
    """Undoes a cancellation, a move or one half of a swap."""
    _require_ahead(cancellation.shift, cancellation.date)
    for single in cancellation.replacements.all():
        _require_ahead(single, single.first)
        _drop_changes(single.cancellations.all())
        if cancellation.person_id is None:
            _pass_on_leave(single, cancellation.shift, first=cancellation.date)
        single.delete()
    cancellation.delete()
    _audit(actor, f"restored on {cancellation.date}", cancellation.shift)


def _settle(shift: Shift) -> None:
    """Refuses a shift that makes no sense, and clears the way of repeating that it does not use."""
    if (shift.group is None) == (shift.person is None):
        raise Refusal("impossible_shift", _("Choose either a group or a person."), 409)
    if shift.end is not None and shift.start is None:
        raise Refusal("impossible_shift", _("A shift with an end needs a start."), 409)
    if shift.last and shift.last < shift.first:
        raise Refusal("reversed_dates", _("The last day is before the first."), 409)
    if shift.days_on:
        shift.weekdays, shift.every_weeks, shift.days_off = [], 1, shift.days_off or 0
    elif shift.weekdays:
        shift.weekdays, shift.days_off = sorted(set(shift.weekdays)), None
    else:
        raise Refusal("impossible_shift", _("Choose its weekdays, or a number of days on and off."), 409)


def _cancel(shift: Shift, day: date, person: Person | None) -> Cancellation:
    _require_ahead(_locked(shift), day)
    earlier = shift.cancellations.filter(date=day)
    if (earlier.filter(person=person) if person else earlier).exists():
        raise Refusal("already_changed", _("This date is cancelled, moved or swapped. Undo that first."), 409)
    return Cancellation.objects.create(shift=shift, date=day, person=person)


def _single(shift: Shift, day: date, instead_of: Cancellation, **fields: Any) -> Shift:
    kept = {name: getattr(shift, name) for name in DESCRIPTION}
    once = {"first": day, "last": day, "cycle_start": day, "weekdays": EVERY_DAY, "instead_of": instead_of}
    single = Shift(**kept | once | fields, created_at=shift.created_at)
    _settle(single)
    _require_ahead(single, day)
    single.save()
    return single


def _pass_on_leave(old: Shift, new: Shift, **dates: date) -> None:
    """Leave for a single shift, given or asked for, follows it to the row that replaces it on those dates."""
    for leave in (old.excuses, old.requests):
        leave.filter(**dates).update(shift=new)


def _drop_changes(cancellations: QuerySet[Cancellation]) -> None:
    """Deletes these cancellations, and the one-day shifts that replaced their dates unless those began."""
    for single in Shift.objects.filter(instead_of__in=cancellations):
        if single.first >= first_open_day(single):
            _drop_changes(single.cancellations.all())
            single.delete()
    cancellations.delete()


def _shifts_of(person: Person, day: date) -> list[Shift]:
    timetable = Rota(day, day, Site.load().zone).timetables([person])[person.pk]
    return [occurrence.shift for occurrence in timetable.by_date.get(day, ())]


def _require_ahead(shift: Shift, day: date) -> None:
    if not shift.falls_on(day):
        raise Refusal("not_found", _("The shift does not take place on this date."), 404)
    if day < first_open_day(shift):
        raise Refusal("shift_begun", _("That time has passed. Set marks in the register instead."), 409)


def _locked(shift: Shift) -> Shift:
    if not (found := Shift.objects.select_for_update().filter(pk=shift.pk).first()):
        raise Refusal("not_found", _("This shift no longer exists."), 404)
    return found


def _audit(actor: object, what: str, shift: Shift) -> None:
    audit.record(actor, audit.Action.CHANGED_SCHEDULE, shift.person_id, f"{shift} {what}")
