"""Personal numbers and PINs, for people who decline face recognition or are not recognised."""

import secrets
from datetime import timedelta

from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import check_ins
from attendance.models import How
from core.accounts import audit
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
    wrong = Refusal("wrong_pin", _("The number or the PIN is wrong."))
    if not (pin := _count_miss(kiosk, number)):
        make_password(digits)  # as slow as a real check, so that the time does not tell which numbers exist
        raise wrong
    if not check_password(digits, pin.pin_hash):
        raise wrong
    with transaction.atomic():
        recorded = check_ins.record_at_kiosk(pin.person, mode=kiosk.mode, how=How.PIN, kiosk_name=kiosk.name)
        if not Pin.objects.filter(pk=pin.pk, pin_hash=pin.pin_hash).update(misses=0):
            raise wrong  # an operator reset it meanwhile
        Kiosk.objects.filter(pk=kiosk.pk, pin_misses__gt=0).update(pin_misses=F("pin_misses") - 1)
    return recorded


@transaction.atomic
def _count_miss(kiosk: Kiosk, number: int) -> Pin | None:
    """A try is a miss until it proves right, so that many at once get no more guesses than one by one."""
    now = timezone.now()
    pin = (
        Pin.objects.select_for_update(of=["self"]).filter(number=number, person__deactivated_at=None).first()
    )
    if pin and pin.is_locked:
        raise Refusal("pin_locked", _("This PIN is locked after too many misses. Ask an operator."), 403)
    this = Kiosk.objects.filter(pk=kiosk.pk)
    this.filter(pin_misses_since__lt=now - KIOSK_WINDOW).update(pin_misses=0, pin_misses_since=now)
    if not this.filter(pin_misses__lt=KIOSK_MISSES).update(pin_misses=F("pin_misses") + 1):
        detail = _("Too many wrong PINs were typed here. Try again in two minutes.")
        raise Refusal("too_many_misses", detail, 429, retry_after=KIOSK_WINDOW.seconds)
    if pin:
        Pin.objects.filter(pk=pin.pk).update(misses=pin.misses + 1, missed_at=now)
    return pin


def _free_number() -> int:
    """Four digits, or more on a large site. Sparse, so that a slip of the finger seldom hits another's."""
    lowest = 10 ** max(3, len(str(Pin.objects.count())))
    while True:
        number = lowest + secrets.randbelow(9 * lowest)
        if not Pin.objects.filter(number=number).exists():
            return number
