import json
import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from jinja2 import StrictUndefined, Template

from attendance import check_ins
from attendance.models import Direction
from core.models import Job
from devices import health
from devices.cameras.models import Camera
from enrollment import erasure
from enrollment.people import changes
from enrollment.people.models import Person
from integrations.mqtt import publishing, subscription
from integrations.mqtt.connection import Connection
from integrations.mqtt.models import Broker, Problem, Retained
from recognition import history
from recognition.models import Recognition
from tests.integrations.mqtt.conftest import next_round, work

HOUR = timedelta(hours=1)


@pytest.fixture
def grace(db):
    return Person.objects.create(name="Grace", enrolled_at=timezone.now())


@pytest.fixture
def camera(db):
    return Camera.objects.create(name="Gate")


def enter(person, direction=Direction.IN, hours_ago=0):
    return check_ins.add(person, direction, timezone.now() - hours_ago * HOUR, "test", "test")


def see(person, source=Recognition.Source.CAMERA):
    result = "recognised" if person else "unknown"
    entry = Recognition(source=source, source_name="Gate", result=result, person=person, threshold=0.5)
    assert history.save(entry)
    return entry


def entities(mosquitto):
    """Each entity's name and state, read by the rules of Home Assistant's discovery."""
    retained, found = mosquitto.retained(), {}
    for topic, config in retained.items():
        if topic.startswith("homeassistant/"):
            assert re.fullmatch(r"homeassistant/(binary_)?sensor/[\w-]+/[\w-]+/config", topic, re.ASCII)
            template = Template(config["value_template"], undefined=StrictUndefined)
            found[config["name"]] = template.render(value_json=retained[config["state_topic"]])
    return found


def test_events_and_states_arrive(mosquitto, grace, camera):
    work()
    assert entities(mosquitto) == {"Grace": "OFF", "Gate: last person": "None", "Gate": "ON"}
    entry = enter(grace)
    see(grace)
    see(None)
    see(Person.objects.create(name="Ada", enrolled_at=timezone.now()), Recognition.Source.API)
    Camera.objects.update(quiet_since=timezone.now() - HOUR)
    health.report_changes()
    work()
    assert entities(mosquitto) == {"Grace": "ON", "Ada": "OFF", "Gate: last person": "Grace", "Gate": "OFF"}
    events = mosquitto.events()
    kinds = ["person.checked_in", "person.recognised", "person.recognised", "device.down"]
    assert [event["type"] for event in events] == kinds
    assert (events[0]["data"]["id"], events[0]["data"]["person"]["name"]) == (entry.pk, "Grace")
    assert len({event["id"] for event in events}) == 4

    subscription.use(unknown_faces=True, **mosquitto.settings)
    see(None)
    Camera.objects.update(active=False)
    work()
    assert [event["type"] for event in mosquitto.events()] == ["face.unknown"]
    assert entities(mosquitto)["Gate"] == "None"
    camera.delete()
    changes.set_active(grace, False, "test")
    next_round()
    assert entities(mosquitto) == {"Ada": "OFF"}


def test_a_broker_that_was_down_gets_every_event_in_order_and_the_latest_state(mosquitto, grace, monkeypatch):
    monkeypatch.setattr(publishing, "BATCH", 25)
    mosquitto.close()
    entries = [enter(grace, (Direction.OUT, Direction.IN)[n % 2], 3 - n / 30) for n in range(60)]
    work()
    assert (Broker.objects.get().problem, Job.objects.count()) == (Problem.UNREACHABLE, 0)
    mosquitto.start()
    next_round()
    assert [event["data"]["id"] for event in mosquitto.events()] == [entry.pk for entry in entries]
    assert entities(mosquitto) == {"Grace": "ON"}
    assert (Broker.objects.get().problem, subscription.waiting_events().count()) == ("", 0)


def test_presence_follows_corrections_and_lapses(mosquitto, grace):
    def presence():
        work()
        return entities(mosquitto)["Grace"]

    enter(grace, hours_ago=2)
    enter(grace, Direction.OUT, hours_ago=5)  # typed in later, but it happened before
    assert presence() == "ON"
    leaving = enter(grace, Direction.OUT, hours_ago=1)
    assert presence() == "OFF"
    leaving = check_ins.correct(leaving, Direction.OUT, leaving.at - 2 * HOUR, "test", "test")
    assert presence() == "ON"
    mistake = enter(grace, Direction.OUT)
    assert presence() == "OFF"
    check_ins.void(mistake, "test", "test")
    assert presence() == "ON"
    with time_machine.travel(timezone.now() + 15 * HOUR):
        next_round()
    assert presence() == "OFF"


@pytest.mark.parametrize("down", [False, True])
@pytest.mark.parametrize("merged", [False, True])
def test_whoever_is_erased_or_merged_away_leaves_nothing(mosquitto, grace, camera, merged, down):
    see(ada := Person.objects.create(name="Ada", enrolled_at=timezone.now()))
    see(grace)
    enter(grace)
    work()
    assert entities(mosquitto)["Gate: last person"] == "Grace"
    mosquitto.events()
    if down:
        mosquitto.close()
    see(grace)
    own_topic = f"facesite/person/{grace.pk}"
    changes.merge(grace, ada, "test") if merged else erasure.erase(grace, "test")
    work()
    if down:
        mosquitto.start()
        next_round()
    assert "Grace" not in json.dumps([mosquitto.retained(), mosquitto.events()])
    assert own_topic not in [*mosquitto.retained(), *Retained.objects.values_list("topic", flat=True)]
    left = (
        {"Ada": "ON", "Gate: last person": "Ada"} if merged else {"Ada": "OFF", "Gate: last person": "None"}
    )
    assert entities(mosquitto) == left | {"Gate": "ON"}


def test_what_was_sent_just_before_a_crash_is_cleared_too(mosquitto, grace, monkeypatch):
    def publish_and_crash(*arguments, real=Connection.publish, **options):
        real(*arguments, **options)
        raise SystemExit

    subscription.use(**mosquitto.settings | {"username": "blind"})  # the broker will not say what it holds
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Connection, "publish", publish_and_crash)
        next_round()
    assert "Grace" in json.dumps(mosquitto.retained())
    erasure.erase(grace, "test")
    work()
    assert mosquitto.retained() == {}


def test_a_recognition_that_is_marked_wrong_is_no_last_person(mosquitto, grace, camera):
    Recognition.objects.filter(pk=see(grace).pk).update(marked_wrong=True)
    work()
    assert entities(mosquitto)["Gate: last person"] == "None"


def test_names_stay_text(mosquitto, grace, camera):
    Person.objects.update(name=(name := 'Zoë/+/# "{{ 7 * 7 }}" \\ 李\n'))
    see(grace)
    work()
    assert entities(mosquitto) == {name: "OFF", "Gate: last person": name, "Gate": "ON"}
    assert all(re.fullmatch(r"[a-z0-9_/]+", topic) for topic in mosquitto.retained())


def test_what_the_broker_lost_is_sent_again_and_what_a_restore_forgot_is_cleared(mosquitto, grace):
    work()
    mosquitto.close()
    (mosquitto.folder / "mosquitto.db").unlink()
    mosquitto.start()
    others = {"facesite/note": {}, "homeassistant/sensor/other/x/config": {}}
    connection = Connection(Broker.objects.get())
    connection.publish([(topic, b"{}") for topic in (*others, "facesite/person/999999")], retain=True)
    connection.close()
    with time_machine.travel(timezone.now() + publishing.COMPARE_EVERY):
        next_round()
    own = {f"facesite/person/{grace.pk}", f"homeassistant/binary_sensor/facesite/person_{grace.pk}/config"}
    assert mosquitto.retained().keys() == own | others.keys()


def test_with_nothing_new_there_is_no_connection(mosquitto, grace):
    work()
    mosquitto.close()
    next_round()
    assert Broker.objects.get().problem == ""


@pytest.mark.parametrize(("user", "arrived"), [("mute", 0), ("narrow", 1)])
def test_what_the_broker_refuses_is_reported_and_kept(mosquitto, grace, user, arrived):
    subscription.use(**mosquitto.settings | {"username": user})
    enter(grace)
    work()
    assert (Broker.objects.get().problem, len(mosquitto.events())) == (Problem.REFUSED, arrived)
    subscription.use(**mosquitto.settings)
    work()
    assert (entities(mosquitto), len(mosquitto.events())) == ({"Grace": "ON"}, 1 - arrived)


def test_an_erasure_is_not_held_up_by_refused_discovery(mosquitto, grace):
    subscription.use(**mosquitto.settings | {"username": "narrow"})
    work()
    assert list(mosquitto.retained()) == [f"facesite/person/{grace.pk}"]
    erasure.erase(grace, "test")
    next_round()
    assert mosquitto.retained() == {}


def test_a_broker_that_is_replaced_or_removed_is_cleared(mosquitto, new_mosquitto, grace):
    work()
    subscription.use(**mosquitto.tls_settings)  # the same one, by another name and port
    work()
    assert entities(mosquitto) == {"Grace": "OFF"}
    mosquitto.close()
    enter(grace)
    subscription.use(**(new := new_mosquitto()).settings | {"discovery_prefix": ""})
    work()
    assert (list(new.retained()), len(new.events())) == ([f"facesite/person/{grace.pk}"], 1)
    mosquitto.start()
    subscription.remove()
    enter(grace, Direction.OUT)
    next_round()
    assert (mosquitto.retained(), new.retained(), new.events(), Broker.objects.count()) == ({}, {}, [], 0)
