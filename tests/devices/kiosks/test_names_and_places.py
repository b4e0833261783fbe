from django.core.management import call_command

from attendance.models import Place
from devices.kiosks.models import Kiosk
from enrollment.people.models import Person
from tests.attendance.conftest import visit


def test_no_two_kiosks_get_one_name(administrator):
    administrator.post("/kiosks", {"name": "Door", "mode": "both"})
    assert "Another kiosk" in administrator.post("/kiosks", {"name": "door", "mode": "in"}).text
    call_command("create_kiosk", "Door")
    assert [kiosk.name for kiosk in Kiosk.objects.all()] == ["Door", "Door 2"]


def test_an_entry_follows_its_kiosks_name_keeps_its_place_and_outlives_it(administrator, api):
    north, south = (Place.objects.create(name=name) for name in ("North", "South"))
    administrator.post("/kiosks", {"name": "Door", "mode": "both", "place": north.pk})
    kiosk = Kiosk.objects.get()
    visit(Person.objects.create(name="Ada"), device=kiosk.device)

    administrator.post(f"/kiosks/{kiosk.pk}", {"name": "Gate", "mode": "both", "place": south.pk})
    administrator.post(f"/kiosks/{kiosk.pk}", {"delete": ""})

    [entry] = api.get(f"/api/v1/check-ins?place={north.pk}").json()["results"]
    assert (entry["device"]["name"], entry["place"]["name"], Kiosk.objects.count()) == ("Gate", "North", 0)
