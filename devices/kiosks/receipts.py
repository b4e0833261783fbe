"""What a kiosk is told about a check-in, and the receipt with which it may undo or swap that one."""

from datetime import timedelta
from typing import Any

from django.core.signing import BadSignature, Signer
from django.utils.translation import gettext as _

from attendance import check_ins
from attendance.models import CheckIn
from attendance.reports.day_total import minutes_at
from core.clock.deadlines import recent
from core.web.errors import Refusal
from devices.kiosks.models import Kiosk

LIFETIME = timedelta(minutes=1)


def describe(kiosk: Kiosk, recorded: check_ins.Recorded) -> dict[str, Any]:
    check_in = recorded.check_in
    return {
        "person": {"id": check_in.person_id, "name": check_in.person.name},
        "check_in": {
            "direction": check_in.direction,
            "at": check_in.at,
            "repeated": recorded.repeated,
            "receipt": None if recorded.repeated else _signer(kiosk).sign(str(check_in.pk)),
            "can_swap": not recorded.repeated and len(kiosk.directions()) > 1,
            "day_minutes": minutes_at(check_in),
        },
    }


def undo(kiosk: Kiosk, receipt: str) -> None:
    check_ins.undo(_check_in(kiosk, receipt))


def swap(kiosk: Kiosk, receipt: str) -> check_ins.Recorded:
    if len(kiosk.directions()) == 1:
        raise Refusal("one_way", _("This kiosk records only one direction."), 409)
    return check_ins.Recorded(check_ins.swap(_check_in(kiosk, receipt)), repeated=False)


def _signer(kiosk: Kiosk) -> Signer:
    return Signer(salt=f"receipt of kiosk {kiosk.pk}")


def _check_in(kiosk: Kiosk, receipt: str) -> CheckIn:
    try:
        return CheckIn.objects.get(pk=_signer(kiosk).unsign(receipt), at__range=recent(LIFETIME))
    except (BadSignature, CheckIn.DoesNotExist) as error:
        detail = _("It is too late to change this here. An operator can correct it.")
        raise Refusal("too_late", detail, 404) from error
