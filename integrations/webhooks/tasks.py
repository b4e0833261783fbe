"""Delivering events: at least once, in no promised order."""

import json
from datetime import datetime, timedelta
from typing import Any

from celery import current_app as app
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.accounts import audit
from core.clock import trust
from core.jobs.queue import NotYet, Priority, enqueue, every, job
from integrations.webhooks.models import TEST_EVENT, Delivery, Failure, Webhook, as_json

State = Delivery.State

# The schedule that the specification suggests: ten tries over three days.
BACK_OFF = [
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
]
REST = timedelta(minutes=1)  # after a timeout, so that one dead receiver does not hold up the others
LOG_LIFETIME = timedelta(days=30)
GONE = 410


@transaction.atomic(savepoint=False)
def announce(webhook: Webhook, event: str, person_id: int | None = None, **details: Any) -> None:
    plain = json.loads(as_json(details))
    delivery = webhook.deliveries.create(event=event, person_id=person_id, details=plain)
    if webhook.carrier:
        enqueue(app.tasks[webhook.carrier], priority=Priority.BACKGROUND)
    else:
        enqueue(deliver, delivery.pk, priority=Priority.BACKGROUND)


@transaction.atomic
def send_again(delivery: Delivery) -> None:
    """A waiting delivery is tried at once. A finished one stays in the log, and a new one is added."""
    Webhook.objects.filter(pk=delivery.webhook_id).update(rests_until=timezone.now())
    same = {name: getattr(delivery, name) for name in ("event", "person_id", "details", "created_at")}
    again, _made = delivery.webhook.deliveries.update_or_create(
        message_id=delivery.message_id, state=State.WAITING, defaults=same | {"due_at": timezone.now()}
    )
    enqueue(deliver, again.pk, priority=Priority.BACKGROUND)


def _give_up(delivery_id: int) -> None:
    Delivery.objects.filter(pk=delivery_id, state=State.WAITING).update(state=State.FAILED)


@job(_("Delivering a webhook"), gave_up=_give_up)
def deliver(delivery_id: int) -> None:
    from integrations.webhooks.sending import send  # its library is slow to import, and few sites need it

    row = Delivery.objects.filter(pk=delivery_id, state=State.WAITING)
    if not (delivery := row.select_related("webhook", "person").first()):
        return
    webhook, is_test = delivery.webhook, delivery.event == TEST_EVENT
    if not is_test:
        if not webhook.active:
            _give_up(delivery_id)
            return
        pause = min(delivery.due_at - (delivery.tried_at or delivery.due_at), BACK_OFF[-1])
        if wait := max(_left(delivery.due_at, pause), _left(webhook.rests_until, REST)):
            raise NotYet(wait)
    answer = send(webhook.url, webhook.secret, delivery.message_id, as_json(delivery.message))
    now = timezone.now()
    result = {
        "tries": delivery.tries + 1,
        "tried_at": now,
        "status": answer.status,
        "failure": answer.failure,
    }
    if not is_test:
        _heed(webhook, answer.status, answer.failure)
    if answer.accepted or is_test or answer.status == GONE or delivery.tries >= len(BACK_OFF):
        row.update(state=State.DELIVERED if answer.accepted else State.FAILED, **result)
        return
    pause = max(BACK_OFF[delivery.tries], min(timedelta(seconds=answer.retry_after), BACK_OFF[-1]))
    row.update(due_at=now + pause, **result)
    raise NotYet(pause.total_seconds())


def _left(until: datetime, longest: timedelta) -> float:
    """Seconds to wait. A longer wait than we ever ask for was set by a wrong clock."""
    left = until - timezone.now()
    return left.total_seconds() if timedelta() < left <= longest else 0


def _heed(webhook: Webhook, status: int | None, failure: str) -> None:
    row = Webhook.objects.filter(pk=webhook.pk, url=webhook.url)
    if status == GONE and row.update(active=False, gone=True):
        audit.record(
            "the receiver", audit.Action.CHANGED_WEBHOOK, detail=f"switched {webhook} off with a 410"
        )
    elif failure == Failure.TIMEOUT:
        row.update(rests_until=timezone.now() + REST)


@every(timedelta(days=1), _("Removing old webhook deliveries"))
def remove_old_deliveries() -> None:
    if trust.is_trusted():
        Delivery.objects.filter(created_at__lt=timezone.now() - LOG_LIFETIME).delete()
