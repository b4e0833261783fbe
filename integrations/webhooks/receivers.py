"""Each event is stored in the transaction of the change that it tells of."""

from typing import Any

from django.dispatch import receiver

from attendance import signals as attendance
from attendance.models import CheckIn, Direction
from devices import signals as devices
from devices.health import Watched
from enrollment import signals as enrollment
from integrations.webhooks.models import Event, Webhook
from integrations.webhooks.tasks import announce
from recognition import signals as recognition
from recognition.models import Recognition

EVENT_OF_RESULT: dict[str, Event] = {
    Recognition.Result.RECOGNISED: Event.RECOGNISED,
    Recognition.Result.UNKNOWN: Event.UNKNOWN_FACE,
}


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


@receiver(recognition.recorded)
def face_seen(entry: Recognition, **kwargs: Any) -> None:
    if event := EVENT_OF_RESULT.get(entry.result):
        details = {name: getattr(entry, name) for name in ("id", "at", "source", "source_name", "distance")}
        for webhook in _subscribers(event):
            announce(webhook, event, entry.person_id, **details)


@receiver(devices.health_changed)
def device_down_or_up(watched: Watched, up: bool, **kwargs: Any) -> None:
    event, device = Event.DEVICE_UP if up else Event.DEVICE_DOWN, watched.device
    place = device.place and {"id": device.place.pk, "name": device.place.name}
    for webhook in _subscribers(event):
        announce(webhook, event, id=device.pk, kind=watched.kind, name=watched.name, place=place)


def _details(check_in: CheckIn) -> dict[str, Any]:
    fields = {name: getattr(check_in, name) for name in ("id", "direction", "at", "how", "doubts", "offline")}
    return fields | {"replaces": check_in.replaces_id}


def _subscribers(event: Event) -> list[Webhook]:
    return [webhook for webhook in Webhook.with_carried.filter(active=True) if event in webhook.events]
