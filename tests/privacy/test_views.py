import io
import json
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from django.utils import timezone

from attendance import check_ins
from attendance.my_hours.models import Request
from attendance.schedules.models import Excuse, LeaveKind
from core.accounts.models import AuditEntry
from core.jobs.runner import run_pending
from devices.kiosks.models import Pin
from enrollment.models import Consent
from enrollment.people import changes
from enrollment.people.models import Person
from integrations.mail.models import Mail
from recognition.models import Recognition
from tests.faces import COLLINS, HOPPER
from tests.groups import group_of
from tests.privacy.test_scrubbing import identify
from tests.privacy.traces import NAME


@pytest.fixture
def person(enroll):
    """Enrolled, recognised once and checked in, with a PIN."""
    person = enroll(NAME, COLLINS)
    group_of("Pilots", person)
    identify(COLLINS)
    check_ins.add(person, "in", timezone.now(), "forgot", "a test")
    Pin.objects.create(person=person, number=123, pin_hash="the-pin-hash")
    return person


def test_withdrawing_removes_the_face_and_keeps_attendance_and_pin(person, client):
    path = changes.withdrawal_path(person)
    assert NAME in client.get(path).text
    assert identify(COLLINS)["person"]

    assert "Your face has been removed" in client.post(path).text

    assert identify(COLLINS)["candidates"] == []
    assert not person.captures.exists()
    assert not Recognition.objects.filter(crop__isnull=False).exists()
    assert person.consents.get().withdrawn_at
    assert person.check_ins.exists() and Pin.objects.exists()
    assert client.get(path).status_code == 404


def test_after_a_withdrawal_no_photo_is_taken_in(person, operator, api):
    operator.post(f"/people/{person.pk}/withdraw")

    reply = api.post(f"/api/v1/people/{person.pk}/captures", {"image": io.BytesIO(COLLINS.read_bytes())})

    assert (reply.status_code, reply.json()["code"]) == (409, "no_consent")


def test_a_new_withdrawal_link_revokes_the_old_one(person, operator, client):
    old = changes.withdrawal_path(person)

    new = urlsplit(operator.post(f"/people/{person.pk}/withdrawal-link").context["url"]).path

    assert (client.get(old).status_code, client.get(new).status_code) == (404, 200)


def test_erasing_warns_and_offers_the_export_first(person, administrator):
    path = f"/people/{person.pk}/erase"
    page = administrator.get(path).text
    assert "Their hours go too" in page and f"/people/{person.pk}/export" in page
    assert Person.objects.exists()

    administrator.post(path)

    assert not (Person.objects.exists() or Recognition.objects.exists() or Pin.objects.exists())
    audit = administrator.get("/settings/audit", {"action": "erased_person", "actor": "ADMIN"})
    assert [entry.person_id for entry in audit.context["page"].rows] == [person.pk]
    assert "Quillfeather" not in audit.text


def test_the_export_holds_all_of_theirs_and_nothing_of_others(person, enroll, operator, administrator):
    other = enroll("Grace Hopper", HOPPER)
    identify(HOPPER)
    changes.withdrawal_path(person)

    archive = ZipFile(io.BytesIO(operator.get(f"/people/{person.pk}/export").getvalue()))

    files = {name: archive.read(name) for name in archive.namelist()}
    tables = {name.removesuffix(".json"): json.loads(data) for name, data in files.items() if ".json" in name}
    assert tables["person"][0]["name"] == NAME
    assert tables["group"][0]["name"] == "Pilots"
    assert tables["check-in"][0]["reason"] == "forgot"
    assert tables["consent"][0]["wording"].startswith("I agree")
    assert tables["pin"][0]["number"] == 123
    assert files[tables["capture"][0]["crop"]] == bytes(person.captures.get().crop)
    assert files[tables["recognition"][0]["crop"]] == bytes(person.recognitions.get().crop)
    assert tables["feature"][0]["sample"] in files
    everything = b"".join(files.values())
    assert not any(
        private in everything for private in (b"Hopper", b"hash", bytes(other.captures.get().crop))
    )
    assert AuditEntry.objects.filter(actor="operator", action="exported", person_id=person.pk).exists()
    assert (
        len(
            administrator.get("/settings/audit", {"person": "zsofia", "action": "exported"})
            .context["page"]
            .rows
        )
        == 1
    )


def test_the_export_names_their_leave_and_has_their_requests_and_mail(operator):
    person, kind = Person.objects.create(name=NAME), LeaveKind.objects.create(name="Jury service")
    day = {"person": person, "first": "2026-03-02", "last": "2026-03-02", "kind": kind}
    Excuse.objects.create(**day)
    Request.objects.create(**day, note="I was summoned")
    Mail.objects.create(person=person, kind=Mail.Kind.HOURS)

    archive = ZipFile(io.BytesIO(operator.get(f"/people/{person.pk}/export").getvalue()))

    [leave], [request], [mail] = (
        json.loads(archive.read(f"{n}.json")) for n in ("excuse", "request", "mail")
    )
    assert leave["kind_name"] == request["kind_name"] == "Jury service"
    assert (request["note"], mail["kind"]) == ("I was summoned", "hours")


def save_settings(administrator, **changes):
    form = administrator.get("/settings/privacy").context["form"]
    values = {field.name: field.value() for field in form} | changes
    reply = administrator.post("/settings/privacy", values)
    run_pending()
    return reply


def test_a_consent_keeps_the_wording_of_its_time(person, administrator):
    save_settings(administrator, wording="Our own words.")
    changes.record_consent(person, Consent.Route.LINK)
    save_settings(administrator, wording="")
    changes.record_consent(person, Consent.Route.LINK)

    assert [consent.wording[:7] for consent in person.consents.order_by("pk")] == [
        "I agree",
        "Our own",
        "I agree",
    ]
    assert "Our own words." in administrator.get(person.get_absolute_url()).text


def test_unknown_faces_are_kept_only_while_the_switch_is_on(person, administrator):
    kept = Recognition.objects.filter(person=None, crop__isnull=False)
    identify(HOPPER)
    assert not kept.exists()

    save_settings(administrator, keep_unknown_faces=True)
    identify(HOPPER)
    assert kept.count() == 1

    save_settings(administrator, keep_unknown_faces=False)
    assert not kept.exists()
    assert person.recognitions.get().crop


def test_removing_a_face_removes_the_unknown_ones_that_may_be_theirs(person, administrator):
    save_settings(administrator, keep_unknown_faces=True)
    identify(HOPPER)

    administrator.post(f"/people/{person.pk}/erase")

    assert Recognition.objects.get().crop is None


@pytest.mark.parametrize("period", [{"history_days": 0}, {"crop_days": ""}, {"unused_face_days": 30}])
def test_a_period_that_would_remove_everything_is_refused(administrator, period):
    assert list(save_settings(administrator, **period).context["form"].errors) == list(period)
