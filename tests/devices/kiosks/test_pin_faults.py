import pytest
from django.db import OperationalError

from devices.kiosks.models import Kiosk, Pin


@pytest.mark.parametrize(
    "step", ["attendance.check_ins.record_at_kiosk", "devices.kiosks.pins.check_password"]
)
def test_a_right_pin_that_fails_on_our_side_is_no_miss(door, card, monkeypatch, step):
    def fail(*arguments, **options):
        raise OperationalError("disk full")

    with monkeypatch.context() as patch:
        patch.setattr(step, fail)
        for _ in range(Pin.MISSES_PER_LOCK + 1):
            assert door.call("pin", **card).json()["code"] == "storage_unavailable"
    assert (Pin.objects.get().misses, Kiosk.objects.get().pin_misses) == (0, 0)
    assert door.call("pin", **card).status_code == 200
