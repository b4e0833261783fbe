import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from PIL import Image

from attendance import signals
from attendance.models import CheckIn
from devices.kiosks import attempts, tasks
from devices.kiosks.models import Kiosk, OpenAttempt
from enrollment import erasure
from enrollment.people import changes
from recognition.models import GalleryState, Recognition
from tests.devices.kiosks.device import Device, turning_head
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared

Image.new("RGB", (640, 480), "gray").save(_wall := io.BytesIO(), "JPEG")
EMPTY_ROOM = _wall.getvalue()

LEAVINGS = {
    "erased": lambda person: erasure.erase(person, "test"),
    "withdrawn": lambda person: erasure.withdraw(person, "test"),
    "deactivated": lambda person: changes.set_active(person, False, "test"),
}


def expire():
    OpenAttempt.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def history():
    return list(Recognition.objects.order_by("id").values_list("result", "person"))


def test_the_command_prints_a_secret_that_works(db, client):
    call_command("create_kiosk", "Gate", stdout=(out := io.StringIO()))
    headers = {"Authorization": f"Bearer {out.getvalue().strip()}"}
    assert client.post("/api/v1/kiosk/attempts", headers=headers).status_code == 201
    assert client.get("/api/v1/people", headers=headers).status_code == 401
    assert Kiosk.objects.get().is_alive


@needs_shared
def test_a_turn_checks_in_and_only_then_tells_the_name(door, turner):
    attempt = door.start()
    [asked] = door.play(attempt, [head_pose(1, 2)])
    *waiting, last = door.play(attempt, turning_head(1, asked["turn"]))
    for reply in (asked, *waiting):
        assert (reply["state"], reply["person"], reply["distance"]) == ("challenge", None, None)
    assert (last["state"], last["person"]) == ("accepted", {"id": turner.pk, "name": "Person 1"})
    assert list(CheckIn.objects.values_list("direction", "how", "made_by")) == [("in", "face", "Front door")]
    assert history() == [("recognised", turner.pk)]
    assert round(Recognition.objects.get().distance, 4) == last["distance"]
    assert door.send(attempt, head_pose(1, 2)).json()["code"] == "attempt_over"
    assert not OpenAttempt.objects.exists()


@needs_shared
def test_the_wrong_way_is_refused(door, turner):
    attempt = door.start()
    [asked] = door.play(attempt, [head_pose(1, 2)])
    last = door.play(attempt, turning_head(1, "left" if asked["turn"] == "right" else "right"))[-1]
    assert (last["state"], last["person"], last["distance"]) == ("rejected", None, None)
    assert history() == [("refused", turner.pk)]
    assert not CheckIn.objects.exists()


def test_a_still_picture_passes_only_for_someone_exempt(door, enroll):
    person = enroll("Eileen Collins", COLLINS)
    assert door.visit(COLLINS)["reason"] == "no_turn"
    assert not CheckIn.objects.exists()
    person.turn_exempt = True
    person.save()
    assert door.visit(COLLINS)["person"]["id"] == person.pk
    assert history() == [("refused", person.pk), ("recognised", person.pk)]


def test_a_stranger_is_unknown_however_loose_the_site_is(door, eileen):
    GalleryState.change(custom_threshold=-1)
    assert door.visit(HOPPER)["reason"] == "unknown"
    assert history() == [("unknown", None)]
    assert Recognition.objects.get().crop is None


def test_an_attempt_belongs_to_its_kiosk(door, eileen, api):
    attempt = door.start()
    assert Device("Back door").send(attempt, COLLINS).status_code == 404
    assert api.post(f"/api/v1/kiosk/attempts/{attempt}/frames").status_code == 401
    assert door.send(attempt, b"no image").json()["code"] == "not_an_image"
    assert door.play(attempt, [COLLINS] * 3)[-1]["state"] == "accepted"


def test_expiry_wipes_the_attempt_and_leaves_one_entry_if_it_had_a_face(door, eileen):
    with_face, without = door.start(), door.start()
    door.send(with_face, COLLINS), door.send(without, EMPTY_ROOM)
    assert history() == []
    expire()
    assert door.send(with_face, COLLINS).status_code == 404
    tasks.close_expired(), tasks.close_expired()
    assert history() == [("refused", eileen.pk)]
    assert bytes(Recognition.objects.get().crop).startswith(b"\xff\xd8")
    assert not OpenAttempt.objects.exists()


def test_an_empty_room_and_presence_write_nothing_once_the_room_is_known(door, eileen):
    door.show("presence", EMPTY_ROOM)
    attempt = door.start()
    with CaptureQueriesContext(connection) as queries:
        assert door.send(attempt, EMPTY_ROOM).json()["state"] == "searching"
        assert door.show("presence", EMPTY_ROOM).json() == {"face": False}
        assert door.show("presence", COLLINS).json() == {"face": True}
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


@pytest.mark.parametrize("leave", LEAVINGS.values(), ids=LEAVINGS)
def test_someone_who_leaves_between_frames_is_forgotten(door, eileen, leave):
    attempt = door.start()
    door.send(attempt, COLLINS)
    assert OpenAttempt.objects.get().progress["baseline"]
    leave(eileen)
    row = OpenAttempt.objects.get()
    assert (row.progress["baseline"], row.draft, row.person) == (None, "", None)
    assert door.play(attempt, [COLLINS] * 20)[-1]["state"] == "rejected"


@pytest.mark.parametrize("frames_before", [0, 1])
@pytest.mark.parametrize("leave", LEAVINGS.values(), ids=LEAVINGS)
def test_someone_who_leaves_while_a_frame_is_matched(door, eileen, leave, frames_before, monkeypatch):
    attempt, advance, pending = door.start(), attempts.advance, [eileen]
    door.play(attempt, [COLLINS] * frames_before)

    def overtaken(*arguments):
        step = advance(*arguments)
        if pending:
            leave(pending.pop())
        return step

    monkeypatch.setattr(attempts, "advance", overtaken)
    assert door.send(attempt, COLLINS).json()["state"] == "searching"
    assert OpenAttempt.objects.get().progress["baseline"] is None
    assert not CheckIn.objects.exists()


def test_nothing_is_accepted_unless_all_of_it_is_stored(door, eileen):
    def full_disk(**kwargs):
        raise OperationalError("database or disk is full")

    attempt = door.start()
    door.send(attempt, COLLINS)
    signals.stored.connect(full_disk)
    try:
        assert door.send(attempt, COLLINS).status_code == 503
    finally:
        signals.stored.disconnect(full_disk)
    assert (history(), CheckIn.objects.count()) == ([], 0)
    assert door.send(attempt, COLLINS).json()["state"] == "accepted"


@pytest.mark.django_db(transaction=True)
def test_frames_at_once_accept_once(door, eileen):
    attempt = door.start()

    def send(_):
        try:
            reply = door.send(attempt, COLLINS).json()
        finally:
            connection.close()
        return reply.get("state") or reply["code"]

    with ThreadPoolExecutor(6) as pool:
        answers = sorted(pool.map(send, range(6)))
    assert answers == ["accepted", *["attempt_over"] * 4, "searching"]
    assert (len(history()), CheckIn.objects.count()) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_the_check_in_waits_for_the_disk_although_frames_do_not(door, eileen):
    def note_setting(**kwargs):
        query = "PRAGMA synchronous" if connection.vendor == "sqlite" else "SHOW synchronous_commit"
        with connection.cursor() as cursor:
            cursor.execute(query)
            settings.extend(cursor.fetchone())

    settings = []
    signals.stored.connect(note_setting)
    try:
        door.visit(COLLINS)
    finally:
        signals.stored.disconnect(note_setting)
    assert settings in ([2], ["on"])  # 2 is FULL
