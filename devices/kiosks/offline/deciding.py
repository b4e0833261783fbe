"""Each queued visit becomes an entry or a review, once."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from attendance import check_ins
from attendance.doubts import Doubt
from attendance.models import CheckIn, How
from core.accounts import audit
from core.once.turns import one_at_a_time
from core.web.errors import Refusal
from devices.kiosks import pins, reviews
from devices.kiosks.models import Kiosk, Pin, Review
from devices.kiosks.offline.replays import replay
from devices.kiosks.offline.visits import Visit, open_visit, time_of
from enrollment.people.models import Person
from recognition import history
from vision.liveness import Reason, State

Cause = Review.Cause


@dataclass(frozen=True)
class _Arrived:
    kiosk: Kiosk
    visit: Visit
    key: str
    at: datetime
    doubts: tuple[str, ...]


def take(kiosk: Kiosk, sealed: bytes, tablet_now: datetime) -> None:
    """When this returns, the tablet may forget the visit."""
    try:
        visit, files = open_visit(kiosk, sealed)
    except Refusal:
        audit.record(
            kiosk, audit.Action.CHANGED_KIOSK, detail="refused an offline visit that cannot be opened"
        )
        raise
    at, clock_changed = time_of(visit, kiosk, tablet_now)
    key = hashlib.sha256(sealed).hexdigest()
    arrived = _Arrived(kiosk, visit, key, at, (Doubt.CLOCK_CHANGED,) if clock_changed else ())
    with one_at_a_time(f"queue of kiosk {kiosk.pk}"):
        # `key__gt` lets the query use the partial index.
        entries = CheckIn.objects.filter(device=kiosk.device, key=key, key__gt="")
        if entries.exists() or Review.objects.filter(key=key).exists():
            return
        if visit.number:
            _take_pin(arrived)
        else:
            _take_face(arrived, files)


def _take_pin(arrived: _Arrived) -> None:
    number = int(arrived.visit.number)
    try:
        person, cause = pins.identify(arrived.kiosk, number, arrived.visit.pin, arrived.at), None
    except Refusal as refusal:
        if refusal.code not in Cause.values:  # the kiosk has had too many misses: the tablet sends it later
            raise
        cause = Cause(refusal.code)
    with transaction.atomic():
        if cause:
            owner = Pin.objects.filter(number=number).values_list("person", flat=True).first()
            _hold(arrived, Person.objects.locked(owner or 0), cause)
        else:
            _record(arrived, person, How.PIN)


def _take_face(arrived: _Arrived, files: Sequence[bytes]) -> None:
    played = replay(arrived.kiosk, arrived.visit, files, arrived.at)
    step, entry = played.step, played.entry
    doubts, accepted = step.doubts or step.attempt.doubts, step.state is State.ACCEPTED
    strip = played.strip() if doubts or arrived.doubts or not accepted else b""
    with transaction.atomic():
        person = entry.person if entry and history.save(entry) else None  # not if they have just withdrawn
        if not person:
            _hold(arrived, None, Cause.NOT_RECOGNISED)
        elif accepted:
            _record(arrived, person, How.FACE, doubts, strip)
        else:
            _hold(arrived, person, Cause.FAKE if step.reason is Reason.FAKE else Cause.NO_TURN, doubts, strip)


def _record(
    arrived: _Arrived, person: Person, how: How, doubts: Sequence[str] = (), strip: bytes = b""
) -> None:
    kiosk = arrived.kiosk
    recorded = check_ins.record_at_kiosk(
        person,
        device=kiosk.device,
        mode=kiosk.mode,
        how=how,
        doubts=[*doubts, *arrived.doubts],
        at=arrived.at,
        direction=arrived.visit.direction,
        key=arrived.key,
        offline=True,
    )
    if recorded.check_in.doubts and not recorded.repeated:
        reviews.doubted(kiosk, recorded.check_in, strip)


def _hold(
    arrived: _Arrived,
    person: Person | None,
    cause: Review.Cause,
    doubts: Sequence[str] = (),
    strip: bytes = b"",
) -> None:
    reviews.open_review(
        Review.Kind.REFUSED if cause is Cause.FAKE else Review.Kind.UNDECIDED,
        arrived.kiosk,
        person.pk if person else None,
        arrived.at,
        [*doubts, *arrived.doubts],
        strip,
        direction=arrived.visit.direction,
        cause=cause,
        key=arrived.key,
    )
