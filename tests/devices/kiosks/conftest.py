import pytest

from devices.kiosks import pins
from enrollment.people.models import Person
from tests.devices.kiosks.device import Device
from tests.faces import COLLINS, head_pose


@pytest.fixture
def door(db):
    return Device("Front door")


@pytest.fixture
def eileen(enroll):
    """Enrolled from a portrait, and so exempt from the turn."""
    person = enroll("Eileen Collins", COLLINS)
    person.turn_exempt = True
    person.save()
    return person


@pytest.fixture
def turner(enroll):
    """Head Pose's first person. Tests that use this need `needs_shared`."""
    return enroll("Person 1", *(head_pose(1, 1, pan) for pan in (-45, -15, 0, 15, 45)))


@pytest.fixture
def card(db):
    """The personal number and PIN of someone with no face."""
    pin, digits = pins.reset(Person.objects.create(name="Ada"), "test")
    return {"number": str(pin.number), "pin": digits}
