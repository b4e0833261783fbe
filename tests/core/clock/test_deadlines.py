"""What was stored while the clock was ahead binds nobody once it is right again."""

from datetime import timedelta

import pytest
from celery import current_app as app
from celery.beat import ScheduleEntry
from django.test import Client
from django.utils import timezone

from core.accounts.models import Account, SetupLink
from core.accounts.permissions import Role
from core.clock import trust
from core.clock.tasks import clear_sessions
from core.jobs.queue import enqueue, job
from core.jobs.runner import run_pending
from core.models import Job
from core.once.models import Submission
from core.once.tasks import remove_old_submissions
from devices.kiosks import pins
from devices.kiosks.models import Kiosk, Pin
from enrollment.models import Invitation
from enrollment.people import changes
from enrollment.people.models import Person
from integrations.webhooks import tasks as webhooks
from integrations.webhooks.models import Delivery, Webhook
from tests.devices.kiosks.device import Device
from tests.enrollment.guided.test_views import Visitor
from tests.faces import HOPPER
from tests.integrations.webhooks.receiver import receiver  # noqa: F401


@pytest.fixture(params=[1, 365])
def ahead(request, db):
    return timezone.now() + timedelta(request.param)


@job("Doing nothing")
def do_nothing(number):
    pass


def test_jobs_and_leases(ahead):
    for number, running in enumerate([False, True]):
        enqueue(do_nothing, number)
        Job.objects.filter(argument=number).update(running=running, scheduled_at=ahead, due_at=ahead)

    run_pending()

    assert not Job.objects.exists()


def test_beat_keeps_its_pace_and_sends_nothing_that_expires(time_machine):
    app.finalize()
    entries = [ScheduleEntry(**entry, app=app) for entry in app.conf.beat_schedule.values()]

    time_machine.move_to(timezone.now() - timedelta(1))

    assert len(entries) > 5
    for entry in entries:
        assert entry.is_due().next <= entry.schedule.seconds and "expires" not in entry.options


def test_pin_locks_and_kiosks(ahead):
    door = Device("Door", last_seen_at=ahead, pin_misses=pins.KIOSK_MISSES, pin_misses_since=ahead)
    pin, digits = pins.reset(Person.objects.create(name="Grace Hopper"), "a test")
    Pin.objects.update(misses=Pin.MISSES_PER_LOCK, missed_at=ahead)
    assert not door.kiosk.is_alive

    assert door.call("pin", number=str(pin.number), pin=digits).status_code == 200

    attempt = door.start()
    assert Kiosk.objects.get().is_alive
    door.kiosk.attempts.update(expires_at=ahead)
    assert door.send(attempt, HOPPER).status_code == 404


def test_login_locks(ahead, time_machine):
    Account.objects.create_superuser("admin", "right")
    today = timezone.now()

    def log_in(password):
        return Client().post("/login", {"username": "admin", "password": password}).status_code

    time_machine.move_to(ahead)
    assert [log_in("wrong") for _ in range(6)][-1] == 429
    time_machine.move_to(today)

    assert log_in("right") == 302


def test_links_and_logins_from_next_year_never_work(logged_in, time_machine):
    today = timezone.now()
    time_machine.move_to(next_year := today + timedelta(365))
    token, viewer = SetupLink.issue()[1], logged_in(Role.VIEWER)
    cookie = viewer.cookies["facesite_session"].value

    for now in (today, next_year):
        time_machine.move_to(now)
        viewer.cookies["facesite_session"] = cookie
        assert SetupLink.find(token) is None and viewer.get("/people").status_code == 302
        clear_sessions()


def test_an_enrollment_link_from_tomorrow_still_works_only_once(db):
    visitor = Visitor(Client(), changes.invite(Person.objects.create(name="Grace Hopper"), "a test"))
    Invitation.objects.update(created_at=timezone.now() + timedelta(1))

    visitor.enroll(HOPPER)

    assert visitor.client.get(visitor.url).status_code == 404


def test_someone_whose_link_is_from_next_year_is_offered_another(operator):
    changes.invite(Person.objects.create(name="Grace Hopper"), "a test")
    Invitation.objects.update(created_at=timezone.now() + timedelta(365))

    assert operator.get("/people/links").context["without_link"] == 1


def test_a_year_ahead_does_not_forget_what_was_sent(db, time_machine):
    trust.confirm()
    Submission.objects.create(pk="sent", finished=True)
    time_machine.move_to(timezone.now() + timedelta(365))

    remove_old_submissions()

    assert Submission.objects.exists()


def test_webhook_retries(ahead, receiver):  # noqa: F811
    webhook = Webhook.objects.create(url=receiver.url, rests_until=ahead)
    delivery = webhook.deliveries.create(tries=1, tried_at=ahead, due_at=ahead + timedelta(seconds=5))

    webhooks.deliver(delivery.pk)

    assert Delivery.objects.get().state == Delivery.State.DELIVERED
