import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from core.jobs.runner import run_pending
from enrollment import erasure
from enrollment.models import Capture, Consent, ConsentSettings, Invitation
from enrollment.people import changes
from enrollment.people.models import Person
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.identify import names_in
from vision.faces import POSES
from vision.images import decode, encode_jpeg

NO_FACE = encode_jpeg(decode(COLLINS.read_bytes()).pixels()[300:, :200])


def files(*photos):
    return [
        SimpleUploadedFile(*(("me.jpg", p) if isinstance(p, bytes) else (p.name, p.read_bytes())))
        for p in photos
    ]


class Visitor:
    """What the page's script does."""

    def __init__(self, client, url):
        self.client, self.url = client, url

    def post(self, step, **fields):
        return self.client.post(f"{self.url}/{step}", fields, headers={"Accept": "application/json"})

    def agree(self):
        return self.post("consent", wording=self.client.get(self.url).context["wording_digest"])

    def upload(self, *photos, **fields):
        """The address of the result."""
        self.agree()
        return self.post("captures", image=files(*photos), **fields).json()["url"]

    def enroll(self, *photos, **fields):
        result = self.upload(*photos, **fields)
        run_pending()
        return self.client.get(result)


@pytest.fixture
def ada(db):
    return Person.objects.create(name="Ada <b>")


@pytest.fixture
def visitor(ada):
    return Visitor(Client(), changes.invite(ada, "tests"))


def test_an_operator_gets_a_link_and_its_qr_code(operator, ada):
    reply = operator.post(f"/people/{ada.pk}/invite")
    assert "data:image/svg+xml" in reply.text
    assert "Ada &lt;b&gt;" in Client().get(reply.context["link"]).text


def test_nothing_is_looked_at_or_stored_before_consent(visitor):
    assert visitor.post("guidance", image=files(COLLINS), frame=0).json()["code"] == "no_consent"
    assert visitor.post("captures", image=files(COLLINS)).json()["code"] == "no_consent"
    assert not Capture.objects.exists()


def test_consent_is_recorded_once_with_the_wording_that_was_shown(visitor, ada):
    shown = visitor.client.get(visitor.url).context["wording_digest"]
    ConsentSettings.change(wording="New words")
    assert visitor.post("consent", wording=shown).json()["code"] == "wording_changed"
    assert [visitor.agree().status_code for _ in range(2)] == [204, 204]
    assert list(ada.consents.values_list("route", "wording")) == [(Consent.Route.LINK, "New words")]


def test_guidance_stores_nothing(visitor):
    visitor.agree()
    first = visitor.post("guidance", image=files(HOPPER), frame=7).json()
    second = visitor.post("guidance", image=files(NO_FACE), frame=8, sweep=first["sweep"]).json()
    assert (first["hint"], second["hint"]) == ("turn", "no_face")
    assert (second["poses"], second["keep"]) == ({"0": 7}, [7])
    assert not Capture.objects.exists()


@needs_shared
def test_a_sweep_is_guided_to_all_eleven_poses(visitor, ada):
    visitor.agree()
    step = {"sweep": ""}
    photos = [head_pose(1, 1, pan) for pan in (*POSES, 75)]
    for frame, photo in enumerate(photos):
        step = visitor.post("guidance", image=files(photo), frame=frame, sweep=step["sweep"]).json()
    assert step["hint"] == "done"
    result = visitor.enroll(*(photos[frame] for frame in step["poses"].values()), pose=list(step["poses"]))
    assert "11 of 11 poses" in result.text
    assert tuple(ada.captures.filter(state="live").values_list("pose", flat=True)) == POSES


@pytest.mark.parametrize(
    ("step", "fields", "code"),
    [
        ("guidance", {"frame": 0, "sweep": json.dumps([[[0, 0, 1]], 0, 0])}, "invalid"),
        ("guidance", {"frame": "x"}, "invalid"),
        ("captures", {"pose": 7}, "invalid"),
        ("captures", {"pose": [0, 15]}, "image_required"),
    ],
)
def test_bad_fields_are_refused(visitor, step, fields, code):
    visitor.agree()
    reply = visitor.post(step, image=files(COLLINS), **fields)
    assert (reply.status_code, reply.json()["code"]) == (400, code)


def test_one_file_that_is_no_image_is_named_and_nothing_is_taken(visitor):
    visitor.agree()
    reply = visitor.post("captures", image=files(COLLINS, b"hello"))
    assert reply.json()["detail"].startswith("me.jpg: The file is not an image")
    assert not Capture.objects.exists()


def test_the_link_is_spent_by_completing_and_by_nothing_else(visitor, ada):
    failed = visitor.enroll(NO_FACE)
    assert "No face was found." in failed.text
    assert failed.context["again"] == visitor.url

    result = visitor.upload(COLLINS)
    assert visitor.client.get(result).context["state"] == "busy"
    assert visitor.post("captures", image=files(HOPPER)).json()["code"] == "still_checking"
    assert visitor.client.get(visitor.url).status_code == 200

    run_pending()  # with the page closed
    assert visitor.client.get(visitor.url).status_code == 404
    assert visitor.post("captures", image=files(HOPPER)).json()["code"] == "link_spent"
    done = visitor.client.get(result)
    assert done.context["state"] == "done"
    assert visitor.client.get(done.context["withdrawal"]).status_code == 200


def test_a_link_for_enrolling_again_outlives_other_changes_to_the_face(visitor, ada, enroll):
    visitor.enroll(COLLINS)
    again = changes.invite(ada, "tests")
    enroll(ada, COLLINS)
    assert Client().get(again).status_code == 200


@pytest.mark.parametrize(("days", "status"), [(13.9, 200), (14.1, 404)])
def test_a_link_lasts_fourteen_days(visitor, days, status):
    Invitation.objects.update(created_at=timezone.now() - timedelta(days=days))
    assert visitor.client.get(visitor.url).status_code == status


def test_the_old_face_stays_when_enrolling_again_fails(visitor, ada, operator):
    visitor.enroll(COLLINS)
    assert Visitor(operator, f"/people/{ada.pk}/enroll").enroll(NO_FACE).context["state"] == "failed"
    assert ada.captures.filter(state="live").count() == 1


@needs_shared
def test_strangers_do_not_take_over_a_name_by_link(enroll):
    person = enroll("Six", *(head_pose(6, 1, pan) for pan in POSES))
    before, photos = set(person.captures.all()), [head_pose(who, 2) for who in (7, 8, 6)]

    result = Visitor(Client(), changes.invite(person, "tests")).enroll(*photos)

    assert [(name, bool(picture)) for name, _, picture in result.context["rejections"]] == [
        (photo.name, True) for photo in photos[:2]
    ]
    assert len(set(person.captures.filter(state="live")) - before) == 1
    assert before < set(person.captures.filter(state="live"))
    assert [names_in(head_pose(who, 2, 15)) for who in (6, 7, 8)] == [["Six"], [None], [None]]


def test_uploads_add_and_a_guided_capture_replaces(ada, operator):
    desk = Visitor(operator, f"/people/{ada.pk}/enroll")
    live = ada.captures.filter(state="live")

    desk.enroll(*[HOPPER] * 5, NO_FACE)
    desk.enroll(HOPPER)
    assert live.count() == 6
    desk.enroll(HOPPER, pose=[15], fill="on")
    assert live.count() == 7
    assert "replaces your 7 saved pictures" in operator.get(desk.url).text
    desk.enroll(HOPPER, pose=[0])
    assert ada.captures.count() == live.count() == 1


def test_someone_whose_pictures_wait_for_an_operator_can_withdraw(visitor, ada):
    result = visitor.enroll(HOPPER, COLLINS)

    assert result.context["state"] == "unmatched"
    assert result.context["withdrawal"] in result.text
    assert result.context["again"] == visitor.url


def test_someone_who_withdrew_is_not_asked_again(visitor, ada, operator):
    visitor.agree()

    erasure.withdraw(ada, "tests")

    assert visitor.client.get(visitor.url).status_code == 404
    assert "Ada" not in operator.get("/people/links").text
    desk = Visitor(operator, f"/people/{Person.objects.create(name='Bea').pk}/enroll")
    assert desk.enroll(COLLINS).context["following"] is None
    changes.record_consent(ada, Consent.Route.API)
    assert "Ada" in operator.get("/people/links").text


def test_a_person_is_not_told_whose_face_theirs_matched(visitor, enroll):
    enroll("Eileen", COLLINS)
    result = visitor.enroll(COLLINS)
    assert result.context["state"] == "held"
    assert "Eileen" not in result.text
    assert visitor.client.get(visitor.url).status_code == 404


def test_the_desk_leads_on_to_the_next_person(operator, ada):
    bea = Person.objects.create(name="Bea")
    result = Visitor(operator, f"/people/{ada.pk}/enroll").enroll(COLLINS)
    assert f'href="/people/{bea.pk}/enroll"' in result.text
    assert ada.consents.get().route == Consent.Route.OPERATOR


def test_a_deactivated_person_cannot_be_enrolled(operator, visitor, ada):
    changes.set_active(ada, False, "tests")
    assert visitor.client.get(visitor.url).status_code == 404
    assert operator.get(f"/people/{ada.pk}/enroll").status_code == 409
