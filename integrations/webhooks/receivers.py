"""Each event is stored in the transaction of the change that it tells of."""

from typing import Any

from django.dispatch import receiver

from attendance import signals as attendance
from attendance.models import CheckIn, Direction
from enrollment import signals as enrollment
from integrations.webhooks.models import Event, Webhook
from integrations.webhooks.tasks import announce


@receiver(attendance.stored)
def checked_in_or_out(check_ins: list[CheckIn], **kwargs: Any) -> None:
    event = Event.CHECKED_IN if check_ins[0].direction == Direction.IN else Event.CHECKED_OUT
    for webhook in _subscribers(event):
        for check_in in check_ins:
            announce(webhook, event, check_in.person_id, **_details(check_in))


@receiver(attendance.voided)
def voided(check_in: CheckIn, **kwargs: Any) -> None:
    for webhook in _subscribers(Event.VOIDED):
        announce(webhook, Event.VOIDED, check_in.person_id, **_details(check_in))


@receiver(enrollment.enrolled)
def enrolled(person_ids: list[int], **kwargs: Any) -> None:
    for webhook in _subscribers(Event.ENROLLED):
        for person_id in person_ids:
            announce(webhook, Event.ENROLLED, person_id)


def _details(check_in: CheckIn) -> dict[str, Any]:
    fields = {name: getattr(check_in, name) for name in ("id", "direction", "at", "how", "doubts")}
    return fields | {"replaces": check_in.replaces_id}


def _subscribers(event: Event) -> list[Webhook]:
    return [webhook for webhook in Webhook.objects.filter(active=True) if event in webhook.events]
