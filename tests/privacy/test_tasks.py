from datetime import timedelta

import pytest
from django.utils import timezone

from attendance import check_ins
from core.accounts.permissions import Role
from core.clock import trust
from core.clock.tasks import clear_sessions
from core.jobs.queue import PERIODIC
from core.jobs.runner import run_pending
from enrollment.models import Capture, Invitation
from enrollment.people import changes
from enrollment.people.models import Person
from privacy.models import FaceUse, Retention
from privacy.scrubbing import empty_log
from privacy.tasks import enforce_retention
from recognition.models import Recognition
from tests.faces import COLLINS, HOPPER
from tests.privacy.test_scrubbing import identify


@pytest.fixture
def on_day(monkeypatch):
    """`on_day(n)` moves the clock to n days from now, confirms it, and runs the scheduled task."""
    real_now = timezone.now

    def move(days):
        monkeypatch.setattr(timezone, "now", lambda: real_now() + timedelta(days))
        trust.confirm()
        enforce_retention()
        run_pending()

    return move


def has_face(person):
    return person.captures.filter(state="live").exists()


def test_the_tasks_are_scheduled():
    assert enforce_retention in PERIODIC and empty_log in PERIODIC


def test_history_loses_its_faces_and_then_its_entries_but_attendance_stays(enroll, on_day):
    person = enroll("Grace Hopper", HOPPER)
    identify(HOPPER)
    check_ins.add(person, "in", timezone.now(), "by hand", "a test")

    on_day(13)
    assert Recognition.objects.get().crop
    on_day(15)
    assert Recognition.objects.get().crop is None
    on_day(181)
    assert not Recognition.objects.exists()
    on_day(4000)
    on_day(5000)
    assert person.check_ins.count() == 1


def test_abandoned_enrollments_go(enroll, on_day):
    enrolled, held = enroll("Grace Hopper", HOPPER), enroll("The same again", HOPPER)
    enroll(enrolled, COLLINS)
    changes.invite(held, "a test")
    assert held.held_for == enrolled

    on_day(29)
    assert Capture.objects.count() == 3
    on_day(31)

    assert Capture.objects.get().live
    assert Person.objects.get(pk=held.pk).status == Person.Status.NOT_ENROLLED
    clear_sessions()
    assert not Invitation.objects.exists()


def test_an_unused_face_goes_after_a_warning(enroll, on_day, logged_in):
    absent, regular = enroll("Grace Hopper", HOPPER), enroll("Eileen Collins", COLLINS)
    on_day(100)
    identify(COLLINS)
    Recognition.objects.update(at=timezone.now())
    on_day(334)
    assert not FaceUse.objects.exclude(expires_at=None).exists()

    on_day(336)
    operator = logged_in(Role.OPERATOR)
    assert "1 face is unused" in operator.get("/people").text
    assert "Grace Hopper" in operator.get("/people/expiring").text
    on_day(365)
    assert has_face(absent)
    on_day(367)

    assert (has_face(absent), has_face(regular)) == (False, True)
    assert not identify(HOPPER)["person"]


@pytest.mark.parametrize("reprieve", ["kept by an operator", "checks in", "longer period"])
def test_a_warned_face_can_be_saved(enroll, on_day, logged_in, reprieve):
    person = enroll("Grace Hopper", HOPPER)
    on_day(1000)  # the site was switched off: the warning starts only now
    on_day(1029)

    if reprieve == "checks in":
        check_ins.add(person, "in", timezone.now(), "by hand", "a test")
    elif reprieve == "longer period":
        Retention.change(unused_face_days=2000)
    else:
        logged_in(Role.OPERATOR).post("/people/expiring", {"keep": person.pk})
    on_day(1031)

    assert has_face(person)
    assert FaceUse.objects.get().expires_at is None
