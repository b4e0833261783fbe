from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from attendance.models import Place
from core.accounts.models import AuditEntry
from devices import health, signals
from devices.cameras import addresses, previews
from devices.cameras.leases import Leases
from devices.cameras.models import Camera, Viewer

SECRET = "Zq9secret"


def add(client, source="rtsp://127.0.0.1:1/a", **fields):
    return client.post("/cameras", {"name": "Door", "job": "history", "source": source} | fields, follow=True)


def change(client, **fields):
    usual = {"name": "Door", "job": "history", "active": "on"}
    return client.post(Camera.objects.get().get_absolute_url(), usual | fields, follow=True)


@pytest.mark.parametrize(
    "fields",
    [
        {"source": f"rtsp://admin:{SECRET}@127.0.0.1:1/a"},
        {"source": f"http://127.0.0.1:1/snap?user=admin&pwd={SECRET}"},
        {"source": f"rtsp://127.0.0.1:1/user=admin_password={SECRET}_channel=1"},
        {"user": "admin", "password": SECRET},
    ],
)
def test_a_password_is_stored_and_never_shown(administrator, fields):
    pages = [add(administrator, name="", **fields), add(administrator, **fields)]
    pages += [change(administrator, name="", **fields), change(administrator), administrator.get("/cameras")]
    assert SECRET in Camera.objects.get().address
    assert "://127.0.0.1:1" in pages[-1].text and "a photo of someone can pass" in pages[1].text
    assert not any(SECRET in page.text for page in pages)
    assert SECRET not in str(list(AuditEntry.objects.values())) and AuditEntry.objects.count() == 2


def test_a_password_does_not_follow_a_new_address(administrator):
    add(administrator, user="admin", password="old")
    change(administrator, password="new")
    assert Camera.objects.get().address == "rtsp://admin:new@127.0.0.1:1/a"
    change(administrator, source="http://127.0.0.1:2/b")
    assert Camera.objects.get().address == "http://127.0.0.1:2/b"


@pytest.mark.parametrize(
    "source",
    [
        *("file:///etc/passwd", "/dev/video0", "concat:a|b", "udp://127.0.0.1:1", "rtsp://", "rtsp://a b/"),
        *(f"rtsp://admin:12/{SECRET}@127.0.0.1/", f"rtsp://admin:{SECRET}", "rtsp://127.0.0.1/a\r\nb"),
    ],
)
def test_other_protocols_and_malformed_addresses_are_refused(administrator, source):
    page = add(administrator, source)
    assert list(page.context["form"].errors) == ["source"] and not Camera.objects.exists()
    assert SECRET not in page.text


@pytest.mark.parametrize("host", ["127.0.0.1", "0x7f000001", "2130706433"])
def test_the_form_asks_the_guard_about_a_number_however_it_is_written(administrator, host, monkeypatch):
    asked = []
    monkeypatch.setattr(addresses, "all_permitted", asked.extend)  # returns None: refuses even loopback
    assert "addresses are refused" in add(administrator, f"rtsp://{host}:1/a").text
    assert set(asked) == {"127.0.0.1"} and not Camera.objects.exists()


@settings(max_examples=50)
@given(st.text(), st.text())
def test_any_user_name_and_password_survive_in_an_address(user, password):
    address = addresses.with_login("rtsp://old:old@[::1]:554/a?b=c", user, password)
    assert addresses.login(address) == (user, password)
    assert addresses.without_login(address) == "rtsp://[::1]:554/a?b=c"


def test_a_camera_has_a_place_and_an_area_and_by_default_only_writes_history(administrator):
    _main, annex = (Place.objects.create(name=name) for name in ("Main", "Annex"))
    assert administrator.get("/cameras").context["form"]["job"].value() == "history"
    add(administrator, place=annex.pk)
    change(administrator, area="", left=60, top=10, width=70, height=50)
    assert change(administrator, area="", left=0, top=0, width=0, height=50).context["area_form"].errors
    camera = Camera.objects.get()
    assert (camera.device.place, camera.area, camera.keep_unknown_faces) == (annex, [60, 10, 40, 50], False)


def test_one_process_at_a_time_holds_a_camera(administrator):
    def holders():
        for each in (named, one, other):
            each.renew_and_claim()
        return [each.held.count() for each in (named, one, other)]

    add(administrator)
    named, one, other = Leases(["Gate"]), Leases(), Leases()
    assert holders() == holders() == [0, 1, 0]
    for lapsed in (timedelta(seconds=-11), timedelta(days=365)):
        Camera.objects.update(renewed_at=timezone.now() + lapsed)
        other.renew_and_claim()
        assert holders() == [0, 0, 1]
        other.release()
        assert holders() == [0, 1, 0]
    change(administrator, active="")
    assert holders() == [0, 0, 0]


def test_a_camera_that_is_down_needs_attention_and_is_reported_once_it_lasts(administrator):
    def listen(watched, up, **kwargs):
        heard.append((watched.kind, up))

    def after(**changes):
        Camera.objects.update(**changes)
        health.report_changes()
        return "1 camera is down: Door." in administrator.get("/attention").text, heard

    heard, now = [], timezone.now()
    signals.health_changed.connect(listen)
    add(administrator)
    assert after(quiet_since=now + timedelta(minutes=1)) == (False, [])
    assert after(problem="silent") == (True, [])
    assert after(quiet_since=now - timedelta(seconds=31)) == (True, [("camera", False)])
    change(administrator, password="another")  # trying again is not yet coming back
    assert after(renewed_at=timezone.now()) == (False, [("camera", False)])
    assert after(streaming=True, renewed_at=timezone.now()) == (False, [("camera", False), ("camera", True)])


def test_a_picture_in_the_database_opens_only_with_its_page_s_key(administrator):
    add(administrator)
    camera, key = Camera.objects.get(), b"k" * 32
    assert previews.ask(camera, key) is None
    [viewer] = previews.waiting()
    previews.send(viewer, {"picture": SECRET})
    assert previews.ask(camera, key) == {"picture": SECRET}
    assert previews.ask(camera, b"x" * 32) is None
    assert SECRET.encode() not in b"".join(Viewer.objects.values_list("sealed", flat=True))
    Viewer.objects.update(asked_at=timezone.now() - timedelta(minutes=1))
    assert previews.waiting() == [] and not Viewer.objects.exists()
