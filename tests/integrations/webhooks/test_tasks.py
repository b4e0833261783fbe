import json
import time
from datetime import timedelta

import pytest
import standardwebhooks
from django.db import transaction
from django.utils import timezone
from django.utils.http import http_date

from attendance import check_ins
from core.jobs.runner import run_next
from core.models import Job
from enrollment import erasure
from enrollment.people.models import Person
from integrations.webhooks import tasks
from integrations.webhooks.models import Delivery, Event, Webhook
from tests.faces import HOPPER


@pytest.fixture
def webhook(db, receiver):
    return Webhook.objects.create(url=receiver.url, events=Event.values)


def check_in(person=None, direction="in"):
    person = person or Person.objects.create(name="Grace Hopper", reference="007")
    return check_ins.add(person, direction, timezone.now(), "in a test", "tests")


def work(skip_waiting=False):
    if skip_waiting:
        for model in (Job, Delivery):
            model.objects.update(due_at=timezone.now())
    while run_next():
        pass


def test_each_event_arrives_signed(webhook, receiver, enroll):
    person = enroll("Grace Hopper", HOPPER)
    arrival = check_in(person)
    check_ins.undo(check_in(person, "out"))
    work()
    verifier = standardwebhooks.Webhook(webhook.secret)
    messages = [verifier.verify(body, headers) for _path, headers, body in receiver.received]
    assert [m["type"] for m in messages] == [
        Event.ENROLLED,
        Event.CHECKED_IN,
        Event.CHECKED_OUT,
        Event.VOIDED,
    ]
    assert {m["data"]["person"]["name"] for m in messages} == {"Grace Hopper"}
    assert messages[1]["data"].items() >= {"id": arrival.pk, "direction": "in", "how": "manual"}.items()
    assert set(Delivery.objects.values_list("state", "status")) == {("delivered", 204)}


def test_only_chosen_events_of_committed_changes_are_sent(webhook):
    with transaction.atomic():
        check_in()
        transaction.set_rollback(True)
    Webhook.objects.update(events=[Event.CHECKED_OUT])
    check_in()
    assert not Delivery.objects.exists()


def test_a_failure_is_retried_ever_later_with_one_id_and_then_given_up(webhook, receiver, administrator):
    receiver.answer(500)
    check_in()
    for pause in tasks.BACK_OFF:
        work(skip_waiting=True)
        delivery = Delivery.objects.get()
        assert (delivery.state, delivery.due_at - delivery.tried_at) == ("waiting", pause)
    work(skip_waiting=True)
    assert (Delivery.objects.get().state, len(receiver.received)) == ("failed", 10)
    assert "HTTP 500" in administrator.get(webhook.get_absolute_url()).text

    receiver.answer(200)
    administrator.post(f"/settings/webhooks/deliveries/{delivery.pk}/again")
    work()
    log = Delivery.objects.order_by("id").values_list("state", "status", "tries")
    assert list(log) == [("failed", 500, 10), ("delivered", 200, 1)]
    assert len({(headers["webhook-id"], body) for _path, headers, body in receiver.received}) == 1


def test_a_receiver_can_ask_for_a_pause_or_for_an_end(webhook, receiver):
    receiver.answer(429, "Retry-After: 600")
    check_in()
    work()
    delivery = Delivery.objects.get()
    assert delivery.due_at - delivery.tried_at == timedelta(minutes=10)
    receiver.answer(410)
    work(skip_waiting=True)
    assert not Webhook.objects.get().active


def test_a_pause_until_a_date_is_heeded(webhook, receiver):
    until = int(time.time()) + 7200
    receiver.answer(503, f"Retry-After: {http_date(until)}")
    check_in()
    work()
    assert Delivery.objects.get().due_at.timestamp() >= until


def test_the_list_says_delivered_only_when_every_event_was(webhook, receiver, administrator):
    def listed():
        return administrator.get("/settings/webhooks").text

    receiver.answer(500)
    person = check_in().person
    work()
    receiver.answer(204)
    check_in(person, "out")
    work()
    assert "Waiting" in listed() and "Delivered" not in listed()
    Delivery.objects.filter(state="waiting").update(state="failed")
    assert "1 event failed" in listed() and "Delivered" not in listed()

    failed = Delivery.objects.get(state="failed")
    for _ in range(2):
        administrator.post(f"/settings/webhooks/deliveries/{failed.pk}/again")
    work()
    assert "Delivered" in listed() and "failed" not in listed()
    assert (Delivery.objects.count(), len(receiver.received)) == (3, 3)


def test_administrators_are_told_of_a_410_until_one_has_looked(webhook, receiver, administrator, operator):
    receiver.answer(410)
    check_in()
    work()
    assert "410 Gone" in administrator.get("/people").text
    assert "410 Gone" not in operator.get("/people").text
    assert "off with a 410" in administrator.get("/settings/audit").text
    administrator.post(webhook.get_absolute_url(), {"url": webhook.url, "events": webhook.events})
    assert "410 Gone" not in administrator.get("/people").text and not Webhook.objects.get().active


def test_after_a_timeout_the_other_deliveries_wait(webhook, receiver, monkeypatch):
    monkeypatch.setattr("integrations.webhooks.sending.TIMEOUT_SECONDS", 0)
    check_in(check_in().person, "out")
    work()
    assert list(Delivery.objects.order_by("id").values_list("tries", "failure")) == [(1, "timeout"), (0, "")]


def test_no_name_is_stored_and_nothing_is_sent_after_an_erasure(webhook, receiver):
    person = check_in().person
    assert "Hopper" not in str(list(Delivery.objects.values()))
    erasure.erase(person, "tests")
    work()
    assert not Delivery.objects.exists() and not receiver.received


def test_administrators_alone_add_and_test_a_webhook(administrator, operator, receiver):
    fields = {"url": receiver.url, "events": [Event.CHECKED_IN]}
    assert operator.post("/settings/webhooks", fields).status_code == 403
    assert "starts with https" in administrator.post("/settings/webhooks", fields | {"url": "ftp://a"}).text
    page = administrator.post("/settings/webhooks", fields).url
    assert operator.get(page).status_code == operator.post(f"{page}/act").status_code == 403
    administrator.post(f"{page}/act")
    work()
    assert [json.loads(body)["type"] for _path, _headers, body in receiver.received] == ["webhook.test"]
    assert Webhook.objects.get().active and "Delivered" in administrator.get(page).text


def test_the_log_is_kept_for_thirty_days(webhook):
    check_in(check_in().person, "out")
    Delivery.objects.filter(event=Event.CHECKED_IN).update(created_at=timezone.now() - timedelta(days=31))
    tasks.remove_old_deliveries()
    assert Delivery.objects.get().event == Event.CHECKED_OUT
