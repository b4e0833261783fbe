"""Visits that a tablet queued, as the server decides them."""

import json
import os
from base64 import b64decode
from datetime import timedelta

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from attendance.models import AttendanceSettings, CheckIn, Place
from core.accounts.models import AuditEntry
from core.backup.models import Removal
from devices.kiosks import pairing, pins
from devices.kiosks.models import Kiosk, Pin, Review
from enrollment import erasure
from enrollment.people.models import Person
from recognition.models import Recognition
from tests.core.backup.test_removals import repeat
from tests.devices.kiosks.device import Device, turning_head
from tests.faces import head_pose, needs_shared

HOUR = timedelta(hours=1)
EARLIER = timezone.now().replace(microsecond=0) - 5 * HOUR


@pytest.fixture
def door(db):
    return Device("Front door", created_at=EARLIER - 100 * HOUR)


def sealed(door, at=EARLIER, photos=(), arrow_at=2, **fields):
    """As docs/kiosk-api.md describes it."""
    files = [photo if isinstance(photo, bytes) else photo.read_bytes() for photo in photos]
    shots = [{"after_arrow": (n - arrow_at) / 8, "size": len(file)} for n, file in enumerate(files)]
    visit = {
        "direction": "in",
        "at": at.timestamp() * 1000,
        "unmeasured": 0,
        "set_back": False,
        "shots": shots,
    }
    key = b64decode(door.call("heartbeat").json()["queue_key"])
    own, nonce = ec.generate_private_key(ec.SECP256R1()), os.urandom(12)
    point = own.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    shared = own.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(own.curve, key))
    cipher = AESGCM(HKDF(SHA256(), 32, None, point).derive(shared))
    return (
        point
        + nonce
        + cipher.encrypt(nonce, json.dumps(visit | fields).encode() + b"\n" + b"".join(files), None)
    )


def send(door, visit, ahead=0):
    now = timezone.now() + ahead * HOUR
    return door.post("visits", {"visit": SimpleUploadedFile("visit", visit), "now": now.isoformat()})


def hand_in(door, visit, **options):
    """Twice, as after a lost reply."""
    assert [send(door, visit, **options).status_code for _ in range(2)] == [204, 204]


def a_turn(person, way):
    return [head_pose(person, 2)] * 3 + turning_head(person, way)


def test_a_pin_is_stored_once_at_its_time_and_marked(door, card, api):
    hand_in(door, sealed(door, direction="out", **card))
    [entry] = api.get("/api/v1/check-ins").json()["results"]
    assert [entry[key] for key in ("direction", "how", "offline", "doubts")] == ["out", "pin", True, []]
    assert CheckIn.objects.get().at == EARLIER
    assert not Review.objects.exists()


@needs_shared
@pytest.mark.parametrize("way", ["left", "right"])
def test_a_turn_is_judged_as_a_live_one(door, turner, way):
    hand_in(door, sealed(door, photos=[b"damaged", *a_turn(1, way)], turn=way))
    entry, seen = CheckIn.objects.get(), Recognition.objects.get()
    assert (entry.person, entry.how, entry.at, entry.offline, entry.doubts) == (
        turner,
        "face",
        EARLIER,
        True,
        [],
    )
    assert (seen.person, seen.result, seen.at) == (turner, "recognised", EARLIER)


@needs_shared
def test_a_turn_before_the_arrow_is_doubted(door, turner):
    hand_in(door, sealed(door, photos=a_turn(1, "left"), arrow_at=20, turn="left"))
    assert CheckIn.objects.get().doubts == ["early_turn"]
    assert Review.objects.get().strip


@needs_shared
@pytest.mark.parametrize("way", [None, "right"])
def test_no_turn_or_the_wrong_one_waits_for_an_operator(door, turner, operator, way):
    hand_in(door, sealed(door, photos=a_turn(1, way) if way else [head_pose(1, 2)] * 9, turn="left"))
    review = Review.objects.get()
    assert (review.person, review.cause, bool(review.strip)) == (turner, "no_turn", True)
    assert not CheckIn.objects.exists()
    operator.post(f"/review/{review.pk}", {"verdict": "confirm"})
    assert list(CheckIn.objects.values_list("person", "direction", "at")) == [(turner.pk, "in", EARLIER)]


@needs_shared
def test_an_erased_person_stays_erased_and_their_visits_show_nothing_of_them(door, turner, operator):
    pin, digits = pins.reset(turner, "test")
    visits = [sealed(door, photos=a_turn(1, "left")), sealed(door, number=str(pin.number), pin=digits)]
    erasure.erase(turner, "test")
    for visit in visits:
        hand_in(door, visit)
    assert list(Review.objects.values_list("person", "strip", "at")) == [(None, None, EARLIER)] * 2
    assert not (Person.objects.exists() or CheckIn.objects.exists() or Recognition.objects.exclude(crop=None))
    assert operator.get("/review").text.count("Add an entry for whoever it was") == 2


def test_a_queue_gives_no_more_guesses_than_the_keypad(door, card):
    for guess in range(Pin.MISSES_PER_LOCK):
        hand_in(door, sealed(door, number=card["number"], pin=str(guess)))
    hand_in(door, sealed(door, **card))
    assert [review.cause for review in Review.objects.order_by("pk")] == ["wrong_pin"] * 5 + ["pin_locked"]
    assert (Pin.objects.get().misses, CheckIn.objects.count()) == (5, 0)

    statuses = [send(door, sealed(door, number="1", pin="1")).status_code for _ in range(pins.KIOSK_MISSES)]
    assert statuses == [204] * (pins.KIOSK_MISSES - 5) + [429] * 5


def test_pairing_again_keeps_the_queue_and_revoking_refuses_it(door, card):
    first, second = sealed(door, **card), sealed(door, direction="out", **card)
    door.secret = pairing.pair(door.kiosk, "test")
    hand_in(door, first)
    pairing.revoke(door.kiosk, "test")
    assert send(door, second).status_code == 401
    door.secret = pairing.pair(door.kiosk, "test")
    assert send(door, second).json()["code"] == "unreadable_visit"
    assert CheckIn.objects.count() == 1


@pytest.mark.parametrize(
    ("before", "after", "answer"),
    [
        ([pairing.pair], [], 204),
        ([pairing.revoke, pairing.pair, pairing.revoke, pairing.pair], [], 204),
        ([pairing.pair], [pairing.revoke], 400),
    ],
)
def test_a_restore_refuses_only_visits_from_before_a_revocation(door, card, before, after, answer):
    backup = Kiosk.objects.values().get()
    for act in before:
        door.secret = act(door.kiosk, "test")
    visit = sealed(door, **card)
    for act in after:
        act(door.kiosk, "test")
    lines = list(Removal.objects.values_list("line", flat=True))
    Removal.objects.all().delete()
    Kiosk.objects.update(**backup)

    assert repeat(lines)
    assert Kiosk.objects.get().token_hash != backup["token_hash"]
    door.secret = pairing.pair(door.kiosk, "test")
    assert send(door, visit).status_code == answer


def test_a_confirmed_visit_keeps_its_kiosk_and_place(door, card, operator):
    device = door.kiosk.device
    device.place = Place.objects.create(name="North")
    device.save()
    hand_in(door, sealed(door, number=card["number"], pin="1"))
    assert "Front door" in operator.get("/review").text
    operator.post(f"/review/{Review.objects.get().pk}", {"verdict": "confirm"})
    entry = CheckIn.objects.get()
    assert (entry.device, entry.place, entry.offline) == (device, device.place, True)


def test_a_damaged_visit_or_another_kiosks_is_refused(door, card):
    good = sealed(door, **card)
    bad = [good[:-1], good[:70], b"x", sealed(Device("Other"), **card), sealed(door, number="x")]
    assert {send(door, visit).json()["code"] for visit in bad} == {"unreadable_visit"}
    assert AuditEntry.objects.filter(detail__contains="offline visit").count() == len(bad)


def test_what_changed_during_the_outage_does_not_change_a_visit(door, card):
    visit = sealed(door, direction="out", **card)
    AttendanceSettings.change(people_check_out=False)
    Person.objects.update(deactivated_at=EARLIER + HOUR)
    hand_in(door, visit)
    hand_in(door, sealed(door, EARLIER + 2 * HOUR, **card))
    assert list(CheckIn.objects.values_list("direction", "at")) == [("out", EARLIER)]
    assert Review.objects.get().at == EARLIER + 2 * HOUR


@pytest.mark.parametrize(
    ("claimed", "fields", "ahead", "stored", "doubted"),
    [
        pytest.param(0, {"unmeasured": 3}, 0, 0, False, id="it slept"),
        pytest.param(0, {}, 2, 0, False, id="put forward after the visit"),
        pytest.param(2, {"unmeasured": 2}, 2, 0, True, id="put forward before the visit"),
        pytest.param(0, {"set_back": True}, 0, 0, True, id="put back while the page was open"),
        pytest.param(-1, {"unmeasured": 1}, -1, -1, True, id="put back while it was switched off"),
        pytest.param(99, {"unmeasured": 99}, 0, None, True, id="in the future"),
    ],
)
def test_a_changed_clock_raises_a_doubt(door, card, claimed, fields, ahead, stored, doubted):
    fields = fields | {"unmeasured": fields.get("unmeasured", 0) * 3_600_000}
    hand_in(door, sealed(door, EARLIER + claimed * HOUR, **card, **fields), ahead=ahead)
    entry = CheckIn.objects.get()
    expected = timezone.now() if stored is None else EARLIER + stored * HOUR
    assert abs(entry.at - expected) < HOUR / 60
    assert entry.doubts == ["clock_changed"] * doubted
    assert Review.objects.waiting().count() == doubted


def test_the_tablet_offers_only_the_directions_that_are_recorded(door):
    assert door.call("heartbeat").json()["directions"] == ["in", "out"]
    AttendanceSettings.change(people_check_out=False)
    assert door.call("heartbeat").json()["directions"] == ["in"]
