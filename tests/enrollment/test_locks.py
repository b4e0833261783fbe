"""An operator decides on a held face while a retraining publishes. Only PostgreSQL could deadlock."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection, transaction

from enrollment import erasure, signals
from enrollment.faces import enrolled_faces
from enrollment.people import changes
from enrollment.people.models import Person
from enrollment.settling import settle
from tests.faces import HOPPER
from tests.running import wait_for

DECISIONS = {
    "erase": lambda held, match: erasure.erase(match, "test"),
    "withdraw": lambda held, match: erasure.withdraw(match, "test"),
    "merge": lambda held, match: changes.merge(held, match, "test"),
    "confirm": lambda held, match: changes.confirm_held(held, "test"),
}


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("decision", DECISIONS)
def test_a_decision_waits_for_the_retraining(enroll, decision):
    match, held, other = (enroll(name, HOPPER) for name in ("Match", "Held", "Other"))
    going_live, look_alike = (match, held) if decision == "confirm" else (held, match)
    deciding = []

    def decide():
        with closing(connection):
            DECISIONS[decision](held, match)

    def decide_meanwhile(**kwargs):
        deciding.append(pool.submit(decide))
        if connection.vendor == "postgresql":
            wait_for(someone_waits_for_a_lock)

    with ThreadPoolExecutor(1) as pool:
        signals.enrolled.connect(decide_meanwhile)
        try:
            with transaction.atomic():
                settle(enrolled_faces([going_live.pk, other.pk]), {other.pk: look_alike.pk})
        finally:
            signals.enrolled.disconnect(decide_meanwhile)
        deciding[0].result()

    assert Person.objects.count() == (2 if decision in ("erase", "merge") else 3)
