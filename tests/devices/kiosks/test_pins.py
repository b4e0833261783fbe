from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F

from attendance.models import CheckIn
from core.accounts.permissions import Role
from devices.kiosks import pins
from devices.kiosks.models import Kiosk, Pin
from enrollment import erasure
from enrollment.people import changes
from enrollment.people.models import Person


def miss(door, card, times=1):
    return [door.call("pin", **card | {"pin": "1"}).json()["code"] for _ in range(times)]


def test_someone_with_no_face_checks_in_with_the_pin_that_an_operator_gave(door, operator, logged_in):
    person = Person.objects.create(name="<b>Ada</b>")
    assert logged_in(Role.VIEWER).post(f"/people/{person.pk}/pin").status_code == 403
    shown = operator.post(f"/people/{person.pk}/pin")
    number, pin = shown.context["number"], shown.context["pin"]
    assert (len(number), len(pin)) == (4, 6)
    assert b"<b>Ada" not in shown.content
    assert pin not in Pin.objects.get().pin_hash
    assert f"<strong>{number}</strong>" in operator.get(person.get_absolute_url()).text

    assert door.call("pin", number=number, pin=pin).json()["person"]["name"] == "<b>Ada</b>"
    assert list(CheckIn.objects.values_list("direction", "how")) == [("in", "pin")]

    operator.post(f"/people/{person.pk}/pin", {"remove": ""})
    assert door.call("pin", number=number, pin=pin).json()["code"] == "wrong_pin"


def test_an_unknown_number_gets_the_answer_of_a_wrong_pin(door, card):
    assert (
        door.call("pin", number="1", pin=card["pin"]).json() == door.call("pin", **card | {"pin": "1"}).json()
    )


@pytest.mark.parametrize("number", ["", "12a", "9" * 30, "١٢٣٤", None, 1234, ["1"]])
def test_what_is_not_digits_is_refused(door, number):
    assert door.call("pin", number=number, pin="123456").json()["code"] == "invalid"


def test_misses_lock_for_a_while_and_then_until_a_reset(door, card):
    for _ in range(3):
        assert miss(door, card, 6) == [*["wrong_pin"] * 5, "pin_locked"]
        assert door.call("pin", **card).json()["code"] == "pin_locked"
        Pin.objects.update(missed_at=F("missed_at") - Pin.LOCK)
    assert door.call("pin", **card).json()["code"] == "pin_locked"
    pin, digits = pins.reset(Person.objects.get(), "test")
    assert str(pin.number) == card["number"]
    assert door.call("pin", **card | {"pin": digits}).status_code == 200


def test_the_right_pin_forgives_misses(door, card):
    for _ in range(2):
        miss(door, card, 4)
        assert door.call("pin", **card).status_code == 200


def test_a_kiosk_pauses_when_many_numbers_are_tried(door, card):
    for number in range(pins.KIOSK_MISSES):
        miss(door, {"number": str(number)})
    refused = door.call("pin", **card)
    assert (refused.status_code, refused["Retry-After"]) == (429, "120")
    assert Pin.objects.get().misses == 0
    Kiosk.objects.update(pin_misses_since=F("pin_misses_since") - timedelta(minutes=3))
    assert door.call("pin", **card).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_misses_at_once_are_all_counted(door, card):
    def alone(_):
        try:
            return miss(door, card)[0]
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(alone, range(8))) == [*["pin_locked"] * 3, *["wrong_pin"] * 5]


def test_deactivation_stops_the_pin_and_withdrawal_does_not(door, card):
    person = Person.objects.get()
    changes.set_active(person, False, "test")
    assert door.call("pin", **card).json()["code"] == "wrong_pin"
    changes.set_active(person, True, "test")
    erasure.withdraw(person, "test")
    assert door.call("pin", **card).status_code == 200


def test_a_pin_follows_a_merge(door, card):
    source, target = Person.objects.get(), Person.objects.create(name="Ada Lovelace")
    changes.merge(source, target, "test")
    assert door.call("pin", **card).json()["person"]["id"] == target.pk
