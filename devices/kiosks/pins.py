"""Personal numbers and PINs, for people who decline face recognition or are not recognised."""

import secrets
from datetime import datetime, timedelta

from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import check_ins
from attendance.models import How
from core.accounts import audit
from core.clock.deadlines import recent
from core.once.turns import one_at_a_time
from core.web.errors import Refusal
from devices.kiosks.models import Kiosk, Pin
from enrollment.people.models import Person

PIN_DIGITS = 6
# Each person has their own lock. This one stops a likely PIN being tried on everybody's number.
KIOSK_MISSES = 20
KIOSK_WINDOW = timedelta(minutes=2)


def reset(person: Person, actor: object) -> tuple[Pin, str]:
    """Give them a new PIN, which unlocks them too. Their personal number stays."""
    digits = f"{secrets.randbelow(10**PIN_DIGITS):0{PIN_DIGITS}}"
    fields = {"pin_hash": make_password(digits), "misses": 0}
    with transaction.atomic():
        pin, _made = Pin.objects.update_or_create(
            person=person, defaults=fields, create_defaults=fields | {"number": _free_number}
        )
        audit.record(actor, audit.Action.CHANGED_PIN, person.pk, "new PIN")
    return pin, digits


@transaction.atomic
def remove(person: Person, actor: object) -> None:
    if Pin.objects.filter(person=person).delete()[0]:
        audit.record(actor, audit.Action.CHANGED_PIN, person.pk, "removed")


def check_in(kiosk: Kiosk, number: int, digits: str) -> check_ins.Recorded:
    person = identify(kiosk, number, digits)
    return check_ins.record_at_kiosk(person, mode=kiosk.mode, how=How.PIN, device=kiosk.device)


def identify(kiosk: Kiosk, number: int, digits: str, typed_at: datetime | None = None) -> Person:
    """The owner of this number and PIN. An offline visit passes if they were still active at `typed_at`."""
    active = Q(person__deactivated_at=None) | (Q(person__deactivated_at__gt=typed_at) if typed_at else Q())
    # One check at a time, so that parallel requests cannot get past the limit on guesses.
    with one_at_a_time(f"PIN at kiosk {kiosk.pk}"), one_at_a_time(f"PIN number {number}"):
        return _check(kiosk, Pin.objects.filter(active, number=number).first(), digits)


def _check(kiosk: Kiosk, pin: Pin | None, digits: str) -> Person:
    """A miss is counted only after the PIN has proved wrong, so a server error locks nobody out."""
    _require_unlocked(kiosk, pin)
    if pin:
        unless_reset = Pin.objects.filter(pk=pin.pk, pin_hash=pin.pin_hash)
        if check_password(digits, pin.pin_hash) and unless_reset.update(misses=0):
            return pin.person
        unless_reset.update(misses=F("misses") + 1, missed_at=timezone.now())
    else:
        make_password(digits)  # as slow as a real check, so that the time does not tell which numbers exist
    Kiosk.objects.filter(pk=kiosk.pk).update(pin_misses=F("pin_misses") + 1)
    raise Refusal("wrong_pin", _("The number or the PIN is wrong."))


def _require_unlocked(kiosk: Kiosk, pin: Pin | None) -> None:
    if pin and pin.is_locked:
        raise Refusal("pin_locked", _("This PIN is locked after too many misses. Ask an operator."), 403)
    now, this = timezone.now(), Kiosk.objects.filter(pk=kiosk.pk)
    this.exclude(pin_misses_since__range=recent(KIOSK_WINDOW)).update(pin_misses=0, pin_misses_since=now)
    if not this.filter(pin_misses__lt=KIOSK_MISSES).exists():
        detail = _("Too many wrong PINs were typed here. Try again in two minutes.")
        raise Refusal("too_many_misses", detail, 429, retry_after=KIOSK_WINDOW.seconds)


def _free_number() -> int:
    """An unused personal number: four digits, or more on a large site.

    Few are in use, so a typo seldom hits one.
    """
    lowest = 10 ** max(3, len(str(Pin.objects.count())))
    while True:
        number = lowest + secrets.randbelow(9 * lowest)
        if not Pin.objects.filter(number=number).exists():
            return number
