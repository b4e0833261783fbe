"""What a broker should retain right now. Topics hold only ids, and names stand only in JSON strings."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from attendance.models import Place
from attendance.reports.presence import who_is_in
from core.models import Site
from devices.cameras.models import Camera
from devices.health import all_watched
from enrollment.people.models import Person
from integrations.mqtt.models import Broker, LastSeen
from integrations.webhooks.models import as_json, describe
from recognition.models import Recognition

# For each kind of state, its Home Assistant component and how that reads it. "None" there means unknown.
KINDS = {
    "person": (
        "binary_sensor",
        {"device_class": "presence", "value_template": "{{ 'ON' if value_json.present else 'OFF' }}"},
    ),
    "camera": (
        "sensor",
        {
            "icon": "mdi:face-recognition",
            "value_template": "{{ value_json.person.name if value_json.person else None }}",
        },
    ),
    "device": (
        "binary_sensor",
        {
            "device_class": "connectivity",
            "entity_category": "diagnostic",
            "value_template": "{{ {true: 'ON', false: 'OFF'}.get(value_json.working) }}",
        },
    ),
}


class State(NamedTuple):
    kind: str
    id: int
    name: str  # of its entity in Home Assistant
    payload: dict[str, Any]


def topic_filters(broker: Broker) -> list[str]:
    """They match all our retained topics, and nobody else's."""
    discovery = [f"{broker.discovery_prefix}/+/{broker.prefix}/+/config"] if broker.discovery_prefix else []
    return [*discovery, *(f"{broker.prefix}/{kind}/+" for kind in KINDS)]


def wanted(broker: Broker) -> dict[str, bytes]:
    """Each topic's payload."""
    if broker.retired:
        return {}
    site, found = Site.load(), {}
    device = {"identifiers": [broker.prefix], "name": site.name, "manufacturer": "Facesite"}
    with translation.override(settings.LANGUAGE_CODE):
        states = [*_people(site), *_cameras(), *_devices()]
    for kind, pk, name, payload in states:
        topic = f"{broker.prefix}/{kind}/{pk}"
        found[topic] = payload
        if broker.discovery_prefix:
            component, reading = KINDS[kind]
            found[f"{broker.discovery_prefix}/{component}/{broker.prefix}/{kind}_{pk}/config"] = {
                "name": name,
                "unique_id": f"{broker.prefix}_{kind}_{pk}",
                "state_topic": topic,
                "json_attributes_topic": topic,
                **reading,
                "device": device,
                "origin": {"name": "Facesite"},
            }
    return {topic: as_json(payload).encode() for topic, payload in found.items()}


def _people(site: Site) -> Iterator[State]:
    inside = who_is_in(site.zone)
    places = {place["id"]: place for place in Place.objects.values("id", "name")}
    for person in Person.objects.active().only("name", "reference").order_by("pk"):
        entry = inside.get(person.pk)
        since, place = (entry.at, places.get(entry.place_id or 0)) if entry else (None, None)
        payload = {"present": bool(entry), "since": since, "place": place, "person": describe(person)}
        yield State("person", person.pk, person.name, payload)


def _cameras() -> Iterator[State]:
    last = dict(LastSeen.objects.values_list("device", "recognition_id"))
    named = Recognition.objects.filter(result=Recognition.Result.RECOGNISED, marked_wrong=False)
    entries = named.select_related("person").defer("crop").in_bulk(last.values())
    for device_id, name in Camera.objects.values_list("device", "name"):
        payload: dict[str, Any] = {"person": None, "at": None}
        if (entry := entries.get(last.get(device_id))) and entry.person:
            payload = {"person": describe(entry.person), "at": entry.at}
        yield State("camera", device_id, _("%(camera)s: last person") % {"camera": name}, payload)


def _devices() -> Iterator[State]:
    for one in all_watched():
        working = None if one.works is None else one.down_since is None
        yield State(
            "device", one.device_id, one.name, {"working": working, "kind": one.kind, "name": one.name}
        )
