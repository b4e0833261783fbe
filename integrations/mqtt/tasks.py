from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from core.clock.deadlines import is_recent
from core.jobs.queue import Priority, enqueue, every
from integrations.mqtt.models import Broker

REST = timedelta(seconds=20)  # after a failure, so that a dead broker does not keep a worker waiting


@every(timedelta(seconds=15), _("Publishing to the MQTT broker"))
def publish_to_broker() -> None:
    """Each event also starts this. The interval is for changes with no event, such as a stay that lapses."""
    for old in Broker.objects.filter(retired=True):
        _try(old)
        with transaction.atomic():
            if Broker.objects.filter(pk=old.pk, retired=True, retained=None).delete()[0]:
                Broker.objects.update(compared_at=None)  # it may be the broker in use, under another name
    if broker := Broker.in_use():
        _try(broker)


def _try(broker: Broker) -> None:
    from integrations.mqtt.publishing import bring_up_to_date  # few sites need its library

    if not (broker.problem and broker.tried_at and is_recent(broker.tried_at, REST)):
        bring_up_to_date(broker)


def publish_soon() -> None:
    if Broker.objects.exists():
        enqueue(publish_to_broker, priority=Priority.BACKGROUND)
