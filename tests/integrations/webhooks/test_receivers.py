import json
from datetime import timedelta

import pytest
from django.utils import timezone

from attendance.models import Device, Place
from devices import health
from devices.kiosks.models import Kiosk
from integrations.webhooks.models import USUAL_EVENTS, Event, Webhook
from tests.faces import COLLINS, HOPPER
from tests.integrations.webhooks.test_tasks import work

ASKED_FOR = [event for event in Event.values if event not in USUAL_EVENTS]


@pytest.fixture
def heard(db, receiver):
    """`heard()` delivers what waits, and gives the type and data of each new message."""
    Webhook.objects.create(url=receiver.url, events=ASKED_FOR)

    def deliver():
        work()
        messages = [json.loads(body) for _path, _headers, body in receiver.received]
        receiver.received.clear()
        return [(message["type"], message["data"]) for message in messages]

    return deliver


def test_a_recognition_and_an_unknown_face_go_only_to_those_who_asked(heard, enroll, api, administrator):
    person = enroll("Grace Hopper", HOPPER)
    offered = administrator.get("/settings/webhooks").context["form"]["events"].value()
    other = Webhook.objects.create(url="http://127.0.0.1/", events=offered)
    for photo in (HOPPER, COLLINS):
        with photo.open("rb") as image:
            api.post("/api/v1/identify", {"image": image})
    assert not other.deliveries.exists()
    (first, known), (second, unknown) = heard()
    assert (first, known["person"]["id"], known["source"]) == ("person.recognised", person.pk, "api")
    assert (second, set(unknown)) == ("face.unknown", {"id", "at", "source", "source_name", "distance"})


def test_a_kiosk_is_reported_once_when_it_goes_down_and_once_when_it_is_back(heard):
    def after(**changes):
        Kiosk.objects.update(**changes)
        for _sweep in range(2):
            health.report_changes()
        return heard()

    kiosk, place = Kiosk.issue(name="Door", paired=True)[0], Place.objects.create(name="Annex")
    Device.objects.update(place=place)
    data = {
        "id": kiosk.device_id,
        "kind": "kiosk",
        "name": "Door",
        "place": {"id": place.pk, "name": "Annex"},
    }
    assert after(last_seen_at=None) == after(last_seen_at=timezone.now()) == []
    assert after(last_seen_at=timezone.now() - timedelta(minutes=3)) == [("device.down", data)]
    assert after(last_seen_at=timezone.now()) == [("device.up", data)]
    assert after(camera_down=True) == [("device.down", data)]
    assert after(paired=False) == []  # a revoked kiosk has not come back
