import re

from django.core.files.uploadedfile import SimpleUploadedFile

from enrollment.erasure import erase
from enrollment.models import Capture
from recognition.lab import cohort, views
from recognition.models import Recognition
from tests.faces import COLLINS, HOPPER
from tests.vision.samples import photo
from vision.images import encode_jpeg


def send(client, data):
    return client.post(
        "/lab", {"image": SimpleUploadedFile("frame", data)}, headers={"Accept": "application/json"}
    )


def study(client, data):
    while "html" not in (reply := send(client, data).json()):
        assert reply["done"] < reply["total"]
    return reply["html"]


def test_a_frame_goes_through_every_stage_and_method_and_is_not_kept(operator, enroll):
    enroll("<b>Grace</b>", HOPPER, HOPPER)
    enroll("Eileen", COLLINS, COLLINS)
    html = study(operator, HOPPER.read_bytes())
    assert html.count("<strong><bdi>&lt;b&gt;Grace&lt;/b&gt;</bdi></strong>") == 6
    assert "<b>" not in html
    assert re.findall("<figcaption>(.*?)<", html) == [
        "Aligned",
        "Equalised",
        "Mean",
        "1",
        "From 1",
        "This face",
    ]
    assert re.search(r"Front: [1-9]", html)
    assert "Pixels at each grey level" in html
    assert (Recognition.objects.count(), Capture.objects.count()) == (0, 4)


def test_preparing_is_spread_over_requests(operator, enroll, monkeypatch):
    monkeypatch.setattr(views, "PREPARING_SECONDS", 0)
    enroll("Grace", HOPPER, HOPPER)
    assert send(operator, HOPPER.read_bytes()).json() == {"done": 1, "total": 2}
    assert "Grace" in send(operator, HOPPER.read_bytes()).json()["html"]


def test_on_a_large_site_the_likely_person_joins_the_latest(operator, enroll, monkeypatch):
    monkeypatch.setattr(cohort, "MAX_PEOPLE", 1)
    enroll("Grace", HOPPER)
    enroll("Eileen", COLLINS)
    html = study(operator, HOPPER.read_bytes())
    assert html.count("<strong><bdi>Grace") == 5
    assert "Cannot be trained with one capture per person" in html


def test_an_erased_person_is_gone_before_any_retraining(operator, enroll):
    grace = enroll("Grace", HOPPER)
    assert "Grace" in study(operator, HOPPER.read_bytes())
    erase(grace, "a test")
    html = study(operator, HOPPER.read_bytes())
    assert "Grace" not in html
    assert html.count("Nobody has enrolled this view") == 3


def test_no_face_and_no_image_are_explained(operator):
    assert "found no face" in study(operator, encode_jpeg(photo(HOPPER).pixels()[450:]))
    reply = send(operator, b"text")
    assert (reply.status_code, reply.json()["code"]) == (400, "not_an_image")
