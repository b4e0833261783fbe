"""Bringing a broker up to date: first its retained states, then the events that wait in the outbox.

States are not queued. Each run sends what differs from the present, so an old one never follows a new one.
"""

from contextlib import closing
from datetime import timedelta
from hashlib import sha256
from itertools import compress
from typing import TypeVar

from django.utils import timezone

from core.clock.deadlines import is_recent
from core.storage.steps import in_steps
from integrations.mqtt import states
from integrations.mqtt.connection import Connection, NotPublished
from integrations.mqtt.models import Broker, Problem, Retained
from integrations.mqtt.subscription import waiting_events
from integrations.webhooks.models import as_json

COMPARE_EVERY = timedelta(minutes=5)  # finds what a broker's restart lost, or a restore left behind
BATCH = 500

T = TypeVar("T")


def bring_up_to_date(broker: Broker) -> None:
    """It connects only if there is something to do, and notes on the broker's row how that went."""
    wanted, held = states.wanted(broker), dict(broker.retained.values_list("topic", "digest"))
    events = [] if broker.retired else list(waiting_events().values_list("pk", flat=True))
    compare = not (broker.retired or (broker.compared_at and is_recent(broker.compared_at, COMPARE_EVERY)))
    changes = _changes(held, wanted)
    if not (changes or events or compare):
        return
    try:
        with closing(Connection(broker)) as connection:
            if compare:
                changes = _changes(_compare(connection, broker, held), wanted)
            # Entities go first, since Home Assistant cannot read a cleared state. They go apart, so that a
            # broker that refuses them still gets the rest.
            entities = [change for change in changes if change[0].endswith("/config")]
            others = [change for change in changes if not change[0].endswith("/config")]
            batches = _batches(entities) + _batches(others)
            accepted = [_send_states(connection, broker, some) for some in batches]
            accepted += [_send_events(connection, broker, some) for some in _batches(events)]
        problem = "" if all(accepted) else Problem.REFUSED
    except NotPublished as failure:
        problem = failure.problem
    now = timezone.now()
    compared_at = None if problem else now if compare else broker.compared_at
    # Settings that were changed meanwhile have not been tried.
    tried = {name: getattr(broker, name) for name in ("tls", "authority", "username", "password", "retired")}
    Broker.objects.filter(pk=broker.pk, **tried).update(
        problem=problem, tried_at=now, compared_at=compared_at
    )


def _changes(held: dict[str, str], wanted: dict[str, bytes]) -> list[tuple[str, bytes]]:
    """An empty payload clears a topic."""
    stale = sorted(held.keys() - wanted.keys())
    changed = [(topic, payload) for topic, payload in wanted.items() if held.get(topic) != _digest(payload)]
    return [*((topic, b"") for topic in stale), *changed]


def _compare(connection: Connection, broker: Broker, held: dict[str, str]) -> dict[str, str]:
    """Each topic's digest, as read back from the broker. It is empty for a topic that was not shown."""
    shown = connection.retained(states.topic_filters(broker))
    found = {topic: _digest(payload) for topic, payload in shown.items() if len(topic) <= Retained.LONGEST}
    in_steps(lambda some: _note(broker, dict(some)), found.items() - held.items())
    return dict.fromkeys(held, "") | found


def _send_states(connection: Connection, broker: Broker, changes: list[tuple[str, bytes]]) -> bool:
    # Noted beforehand, so that an erasure also clears what was sent just before a crash.
    _note(broker, {topic: "" for topic, _payload in changes})
    done = list(compress(changes, accepted := connection.publish(changes, retain=True)))
    _note(broker, {topic: _digest(payload) for topic, payload in done if payload})
    broker.retained.filter(topic__in=[topic for topic, payload in done if not payload]).delete()
    return all(accepted)


def _send_events(connection: Connection, broker: Broker, ids: list[int]) -> bool:
    events = list(waiting_events().filter(pk__in=ids).select_related("person"))
    accepted = connection.publish(
        [
            (f"{broker.prefix}/event/{one.event}", as_json({"id": one.message_id, **one.message}).encode())
            for one in events
        ]
    )
    waiting_events().filter(pk__in=[one.pk for one in compress(events, accepted)]).delete()
    return all(accepted)


def _note(broker: Broker, digests: dict[str, str]) -> None:
    rows = [Retained(broker=broker, topic=topic, digest=digest) for topic, digest in digests.items()]
    Retained.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["broker", "topic"], update_fields=["digest"]
    )


def _digest(payload: bytes) -> str:
    return sha256(payload).hexdigest()


def _batches(rows: list[T]) -> list[list[T]]:
    return [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
