"""Choosing and removing the broker. It subscribes to the webhooks' events, and these wait in their outbox."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from integrations.mqtt.models import Broker, LastSeen
from integrations.mqtt.tasks import publish_soon, publish_to_broker
from integrations.webhooks.models import Delivery, Event, Webhook

CARRIER = publish_to_broker.name
UNTRIED = {"problem": "", "tried_at": None, "compared_at": None}


def waiting_events() -> QuerySet[Delivery]:
    """The oldest first. One that the broker has accepted is deleted."""
    return Delivery.objects.filter(webhook__carrier=CARRIER).order_by("pk")


def tells_of_unknown_faces() -> bool:
    return any(Event.UNKNOWN_FACE in one.events for one in Webhook.with_carried.filter(carrier=CARRIER))


@transaction.atomic
def use(unknown_faces: bool = False, **fields: Any) -> Broker:
    """Events that wait go to this broker. Any other is retired."""
    events = [event for event in Event.values if unknown_faces or event != Event.UNKNOWN_FACE]
    Webhook.with_carried.update_or_create(carrier=CARRIER, defaults={"events": events})
    whereabouts = {name: fields[name] for name in Broker.WHEREABOUTS}
    _retire()
    broker = Broker.objects.update_or_create(**whereabouts, defaults=fields | {"retired": False} | UNTRIED)[0]
    publish_soon()
    return broker


@transaction.atomic
def remove() -> None:
    Webhook.with_carried.filter(carrier=CARRIER).delete()
    LastSeen.objects.all().delete()
    _retire()
    publish_soon()


def _retire() -> None:
    Broker.objects.filter(retired=False).update(retired=True, **UNTRIED)
