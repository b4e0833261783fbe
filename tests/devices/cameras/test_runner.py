"""The runner in this process, with a snapshot camera whose picture the test chooses."""

import io
import threading
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from PIL import Image

from attendance import check_ins
from attendance.models import CheckIn
from devices.cameras import recording
from devices.cameras.models import Camera
from devices.cameras.runner import Runner
from enrollment import erasure
from integrations.webhooks.models import Delivery, Event, Webhook
from recognition.models import GalleryState, Recognition
from tests.devices.cameras.mocks import snapshots
from tests.faces import COLLINS, HOPPER
from tests.running import wait_for
from vision.tracking.tracker import OUT_OF_VIEW

pytestmark = [pytest.mark.long, pytest.mark.django_db(transaction=True)]


def jpeg(photo=None):
    picture = Image.open(photo).convert("RGB") if photo else Image.new("RGB", (320, 240), "gray")
    picture.save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()


@pytest.fixture
def show(monkeypatch):
    """`show(photo)` puts it in front of a running camera that checks people in."""
    monkeypatch.setattr(recording, "UNKNOWN_AFTER_SECONDS", 1)
    showing, stopping = [jpeg()], threading.Event()

    def run():
        Runner(wake_worker=lambda: None).run(stopping.wait)
        connection.close()

    with snapshots(lambda: showing[-1]) as server, ExitStack() as stack:
        Camera.objects.create(name="Door", address=f"http://{server.host}/a", job="in")
        (thread := threading.Thread(target=run)).start()
        stack.callback(thread.join)
        stack.callback(stopping.set)
        yield lambda photo=None: showing.append(jpeg(photo))


def entries(result, count):
    """Once the newest has lasted so long that the visit before it has ended."""
    lasting = Recognition.objects.filter(
        result=result, last_seen_at__gt=F("at") + timedelta(seconds=OUT_OF_VIEW)
    )
    wait_for(lambda: lasting.count() == count, what=f"{count} {result}")
    return Recognition.objects.filter(result=result).order_by("id")


def test_what_a_camera_stores_of_people_and_of_strangers(enroll, show):
    grace = enroll("Grace Hopper", HOPPER)
    GalleryState.change(keep_unknown_faces=True)  # for kiosks; a camera has a tick of its own
    Webhook.objects.create(url="http://127.0.0.1:1/", events=[Event.RECOGNISED, Event.UNKNOWN_FACE])

    show(HOPPER)
    arrival = wait_for(CheckIn.objects.first)
    assert (arrival.person, arrival.how, entries("recognised", 1)[0].source_name) == (grace, "camera", "Door")

    # She checked out at a kiosk a while ago, but has never been out of this camera's sight for long.
    CheckIn.objects.update(at=F("at") - timedelta(hours=2))
    check_ins.add(grace, "out", arrival.at - timedelta(hours=1), "in a test", "tests")
    show(COLLINS)
    [stranger] = entries("unknown", 1)
    assert (stranger.crop, stranger.nearest) == (None, None)
    show(HOPPER)
    entries("recognised", 2)
    assert CheckIn.objects.count() == 2
    events = Delivery.objects.order_by("id").values_list("event", flat=True)
    assert list(events) == [Event.RECOGNISED, Event.UNKNOWN_FACE, Event.RECOGNISED]

    Camera.objects.update(keep_unknown_faces=True)
    show(COLLINS)  # the picture changes size each time, too
    assert entries("unknown", 2)[1].crop
    Recognition.objects.filter(person=grace).update(last_seen_at=F("last_seen_at") - timedelta(minutes=6))
    show(HOPPER)
    wait_for(lambda: CheckIn.objects.count() == 3)

    erasure.erase(grace, "tests")  # while she is in view
    wait_for(lambda: Recognition.objects.filter(result="unknown").count() == 3)
    assert not Recognition.objects.filter(result="recognised").exists() and not CheckIn.objects.exists()
