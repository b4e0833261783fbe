"""The rows of 0.1.0, with work of every kind under way, become batches and states."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from core.models import Job
from enrollment.models import Batch, Capture, Invitation
from recognition.models import GalleryChange

CAMERA, NORMAL, BULK = range(3)
CUT, ACCEPTED = {"yaw": 0, "crop": b"c"}, {"yaw": 0, "crop": b"c", "status": "accepted"}
STRANGER = {"yaw": 0, "status": "rejected", "problem": "different_person"}

# Whose, the minute at which it came, its fields; and the state, source and `replaces` that it must get.
CAPTURES = [
    ("Ann", 1, ACCEPTED | {"priority": CAMERA, "replaces": True, "live": True}, ["live", "camera", False]),
    ("Ann", 1, STRANGER | {"priority": CAMERA, "replaces": True}, ["rejected", "camera", False]),
    ("Ann", 2, STRANGER | {"priority": NORMAL, "crop": b"c"}, ["stray", "api", False]),
    ("Ann", 3, {"priority": BULK, "upload": b"u"}, ["uploaded", "import", False]),
    ("Ann", 4, CUT | {"priority": CAMERA, "vouched": True}, ["cut", "operator", False]),
    ("Ann", 5, ACCEPTED | {"priority": CAMERA, "replaces": True}, ["cut", "camera", False]),
    ("Held", 1, ACCEPTED | {"priority": CAMERA, "replaces": True}, ["held", "camera", True]),
    ("New", 1, ACCEPTED | {"priority": CAMERA, "replaces": True}, ["accepted", "camera", False]),
]


def fill_as_released(apps):
    def add(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    def minute(number):
        return start + timedelta(minutes=number)

    start = timezone.now() - timedelta(hours=1)
    people = {"Ann": add("enrollment.Person", name="Ann", enrolled_at=start)}
    people["Held"] = add("enrollment.Person", name="Held", held_for=people["Ann"])
    people |= {name: add("enrollment.Person", name=name) for name in ("New", "Withdrew", "Came back")}
    for name, at, fields, _ in CAPTURES:
        add("enrollment.Capture", person=people[name], created_at=minute(at), **fields)
    for at in (0.9, 4.9):
        add("enrollment.WithdrawalLink", person=people["Ann"], created_at=minute(at), token_hash=str(at))
    for name, withdrawn_at in (("Withdrew", start), ("Came back", start), ("Came back", None)):
        add("enrollment.Consent", person=people[name], withdrawn_at=withdrawn_at)
    for name in ("New", "Withdrew", "Came back"):
        add("enrollment.Invitation", person=people[name], token_hash=name)
    for person_id, priority in ((99, CAMERA), (people["New"].pk, BULK), (None, NORMAL)):
        add("recognition.GalleryChange", person_id=person_id, priority=priority)
    add("facesite.Job", task="enrollment.tasks.forget_old_strays", priority=3)


def upgrade():
    """Runs in a new site's own shell."""
    released = [(app, "0001_initial") for app in ("facesite", "enrollment", "recognition")]
    fill_as_released(MigrationExecutor(connection).migrate(released).apps)
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    found = {
        "captures": Capture.objects.values_list("state", "batch__source", "batch__replaces"),
        "batches": Batch.objects.filter(person__name="Ann")
        .order_by("pk")
        .values_list("receipt__token_hash", flat=True),
        "invited": Invitation.objects.order_by("pk").values_list("person__name", flat=True),
        "changes": GalleryChange.objects.order_by("pk").values_list("reason", flat=True),
        "jobs": Job.objects.values_list("task", "argument"),
    }
    print(json.dumps({name: list(rows) for name, rows in found.items()}))


@pytest.mark.long
def test_work_that_was_under_way_carries_on(new_site):
    site = new_site()
    site.data_dir.mkdir()

    printed = site.command("shell", "-c", f"from {__name__} import upgrade; upgrade()").stdout

    assert json.loads(printed.splitlines()[-1]) == {
        "captures": [expected for *_, expected in CAPTURES],
        "batches": ["0.9", None, None, None, "4.9"],
        "invited": ["New", "Came back"],
        "changes": ["removal", "arrival", "rebuild"],
        "jobs": [["review_captures", 1]],
    }
