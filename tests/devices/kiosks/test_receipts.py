from datetime import timedelta

import pytest
from django.db.models import F

from attendance.models import CheckIn
from tests.devices.kiosks.device import Device


def standing():
    return list(CheckIn.objects.valid().in_order().values_list("direction", flat=True))


def let_pass(minutes):
    CheckIn.objects.update(at=F("at") - timedelta(minutes=minutes))


@pytest.mark.parametrize(
    ("mode", "expected"), [("both", ["in", "out"]), ("in", ["in"] * 2), ("out", ["out"] * 2)]
)
def test_modes(card, mode, expected):
    kiosk = Device("Gate", mode=mode)
    for direction in expected:
        entry = kiosk.call("pin", **card).json()["check_in"]
        assert (entry["direction"], entry["can_swap"]) == (direction, mode == "both")
        if mode != "both":
            assert kiosk.call("swap", receipt=entry["receipt"]).json()["code"] == "one_way"
        let_pass(6)
    assert standing() == expected


def test_coming_straight_back_at_any_kiosk_stores_nothing_and_undoes_nothing(door, card):
    door.call("pin", **card)
    entry = Device("Back door").call("pin", **card).json()["check_in"]
    assert (entry["repeated"], entry["direction"], entry["receipt"]) == (True, "in", None)
    assert standing() == ["in"]


def test_swap_and_then_undo(door, card):
    first = door.call("pin", **card).json()["check_in"]
    swapped = door.call("swap", receipt=first["receipt"]).json()["check_in"]
    assert (swapped["direction"], swapped["at"], standing()) == ("out", first["at"], ["out"])
    assert door.call("swap", receipt=first["receipt"]).status_code == 409
    assert door.call("undo", receipt=swapped["receipt"]).status_code == 204
    assert standing() == []


def test_a_receipt_is_for_one_entry_at_one_kiosk_for_a_minute(door, card):
    receipt = door.call("pin", **card).json()["check_in"]["receipt"]
    assert Device("Back door").call("undo", receipt=receipt).status_code == 404
    assert door.call("undo", receipt=receipt.partition(":")[0]).status_code == 404
    let_pass(2)
    assert door.call("undo", receipt=receipt).json()["code"] == "too_late"
    assert standing() == ["in"]


def test_a_check_out_comes_with_the_days_total(door, card):
    assert door.call("pin", **card).json()["check_in"]["day_minutes"] is None
    let_pass(90)
    reply = door.call("pin", **card).json()
    came, left = (
        at.replace(second=0, microsecond=0) for at in CheckIn.objects.in_order().values_list("at", flat=True)
    )
    assert reply["check_in"]["day_minutes"] == (left - came) // timedelta(minutes=1) >= 90
