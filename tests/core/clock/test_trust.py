"""After a jump of the date, nothing is deleted for its age."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.accounts.permissions import Role
from core.clock import trust
from core.jobs.queue import PERIODIC
from enrollment.importing.models import Import
from enrollment.models import Invitation
from enrollment.people.models import Person
from integrations.webhooks.models import Delivery, Webhook
from privacy.models import FaceUse
from privacy.tasks import enforce_retention
from recognition.models import Recognition


@pytest.fixture
def on_day(db, time_machine):
    start = timezone.now()
    trust.confirm()
    return lambda day: time_machine.move_to(start + timedelta(day))


@pytest.mark.parametrize(
    "days",
    [
        {1: True, 8: True, 15: True},
        {365: False, 367: False, 368.1: True, 369: True},
        {365: False, 1: True, 369: False},
        {365: False, 730: False, 734: True},
        {-9000: False, 2: True},
    ],
)
def test_a_date_is_believed_once_it_has_held(on_day, days):
    for day, trusted in days.items():
        on_day(day)
        assert trust.is_trusted() == trusted, day


def test_no_scheduled_job_deletes_anything_until_the_date_is_confirmed(on_day, logged_in):
    person = Person.objects.create(name="Grace Hopper", enrolled_at=timezone.now())
    Recognition.objects.create(person=person, threshold=0.5, crop=b"a face")
    Webhook.objects.create().deliveries.create()
    Invitation.issue(person=person)
    Import.objects.create()

    def run_all():
        for task in PERIODIC:
            task()
        return [model.objects.count() for model in (Recognition, Delivery, Invitation, Import)]

    on_day(365)
    assert run_all() == [1, 1, 1, 1]
    assert Recognition.objects.get().crop and not FaceUse.objects.exists()
    administrator = logged_in(Role.ADMINISTRATOR)
    assert "date has jumped" in administrator.get("/people").text
    administrator.post("/settings/clock", {"date": "2001-01-01"})
    assert run_all() == [1, 1, 1, 1], "that was another date"

    administrator.post("/settings/clock", {"date": timezone.localdate()})

    assert run_all() == [0, 0, 0, 0]
    assert "date has jumped" not in administrator.get("/people").text


def test_a_sighting_dated_in_the_future_keeps_no_face_for_longer(on_day):
    person = Person.objects.create(name="Grace Hopper", enrolled_at=timezone.now() - timedelta(340))
    Recognition.objects.create(person=person, threshold=0.5, at=timezone.now() + timedelta(365))

    enforce_retention()

    assert FaceUse.objects.get().expires_at
