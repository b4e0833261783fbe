from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from core.accounts.models import AuditEntry
from devices.kiosks import pairing
from devices.kiosks.models import Kiosk, PairingCode


def beat(browser, **body):
    return browser.post("/api/v1/kiosk/heartbeat", body, headers={"X-Kiosk-Page": "1"})


def paired(code):
    tablet = Client()
    return tablet if tablet.post("/kiosk/pair", {"code": code}).status_code == 302 else None


@pytest.fixture
def code(administrator):
    return administrator.post("/kiosks", {"name": "Gate", "mode": "in"}, follow=True).context["code"]


def test_a_code_works_once_however_it_is_typed_and_opening_it_spends_nothing(code, client):
    assert code in client.get("/kiosk/pair", {"code": code}).text
    tablet = paired(f" {code.lower().replace('-', ' – ')} ")
    assert beat(tablet).json()["mode"] == "in"
    assert tablet.cookies[pairing.COOKIE]["httponly"]
    assert not paired(code)
    assert not AuditEntry.objects.filter(detail__contains=code[:5]).exists()


def test_a_code_expires_and_a_new_one_replaces_it(code, administrator):
    newer = administrator.post(f"/kiosks/{Kiosk.objects.get().pk}/pair").context["code"]
    assert not paired(code)
    PairingCode.objects.update(created_at=F("created_at") - timedelta(minutes=11))
    assert not paired(newer)


def test_the_tablet_reaches_nothing_else(code):
    tablet = paired(code)
    assert tablet.get("/kiosk").status_code == 200
    assert tablet.get("/people").url.startswith("/login")
    assert tablet.get("/api/v1/people", headers={"X-Kiosk-Page": "1"}).status_code == 401
    # As a form on another site would send it: with the cookie, and without the header.
    assert tablet.post("/api/v1/kiosk/attempts").status_code == 401


def test_pairing_again_and_revoking_sign_the_device_out(code, administrator):
    first, path = paired(code), f"/kiosks/{Kiosk.objects.get().pk}"
    next_code = administrator.post(f"{path}/pair").context["code"]
    assert beat(first).status_code == 200
    second = paired(next_code)
    assert (beat(first).status_code, beat(second).status_code) == (401, 200)
    unused = administrator.post(f"{path}/pair").context["code"]
    administrator.post(f"{path}/revoke")
    assert beat(second).status_code == 401
    assert second.get("/kiosk").url == "/kiosk/pair"
    assert not paired(unused)


def test_a_kiosk_screen_never_has_an_account_behind_it(administrator, operator):
    administrator.post("/kiosks", {"name": "Desk", "mode": "both", "here": ""})
    assert administrator.get("/people").status_code == 302
    assert beat(administrator).json()["name"] == "Desk"
    operator.cookies[pairing.COOKIE] = administrator.cookies[pairing.COOKIE].value
    assert operator.get("/kiosk").status_code == 200
    assert operator.get("/people").status_code == 302


def test_the_commands_secret_pairs_a_browser(door):
    assert beat(paired(door.secret)).json()["name"] == "Front door"


def test_operators_see_how_each_kiosk_is_and_change_none(door, operator):
    assert "never used" in operator.get("/kiosks").text
    door.call("heartbeat")
    assert "Alive" in operator.get("/kiosks").text
    door.call("heartbeat", camera_down=True)
    assert "No camera" in operator.get("/kiosks").text
    Kiosk.objects.update(last_seen_at=F("last_seen_at") - timedelta(minutes=3))
    assert "Not answering" in operator.get("/kiosks").text
    assert operator.post("/kiosks", {"name": "Mine", "mode": "in"}).status_code == 403
    for action in ("", "/pair", "/here", "/revoke"):
        assert operator.post(f"/kiosks/{door.kiosk.pk}{action}").status_code == 403


def test_an_administrator_changes_and_deletes(door, administrator):
    administrator.post(f"/kiosks/{door.kiosk.pk}", {"name": "Exit", "mode": "out"})
    status = door.call("heartbeat").json()
    assert (status["name"], status["mode"]) == ("Exit", "out")
    administrator.post(f"/kiosks/{door.kiosk.pk}", {"delete": ""})
    assert door.call("heartbeat").status_code == 401


def test_a_loopback_address_comes_with_how_to_reach_it(door, administrator, settings):
    path = f"/kiosks/{door.kiosk.pk}/pair"
    assert "serve --lan" in administrator.post(path, headers={"Host": "localhost:8000"}).text
    settings.PUBLIC_URL = "https://door.example.org"
    page = administrator.post(path).text
    assert "https://door.example.org/kiosk" in page and "serve --lan" not in page
