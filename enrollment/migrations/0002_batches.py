"""Batches and explicit states, from the flags and equal times that stood for them."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models
from django.db.models import Exists, OuterRef, Subquery

CAMERA_PRIORITY = 0
SOURCES = {CAMERA_PRIORITY: "camera", 1: "api", 2: "import"}


def convert(apps, schema_editor):
    def rows(name, app="enrollment"):
        return apps.get_model(app, name).objects.using(schema_editor.connection.alias)

    captures = rows("Capture").order_by()
    set_states(captures, rows("Job", "facesite"))
    make_batches(captures, rows("Batch"), rows("WithdrawalLink"))
    consents = rows("Consent").filter(person=OuterRef("person"))
    rows("Invitation").filter(Exists(consents), ~Exists(consents.filter(withdrawn_at=None))).delete()
    rows("Job", "facesite").filter(task="forget_old_strays").delete()
    schema_editor.connection.check_constraints()


def set_states(captures, jobs):
    captures.filter(status="pending", yaw__isnull=False).update(state="cut")
    captures.filter(status="rejected").update(state="rejected")
    captures.filter(status="rejected", problem="different_person", crop__isnull=False).update(state="stray")
    accepted = captures.filter(status="accepted")
    accepted.filter(live=True).update(state="live")
    accepted.filter(live=False).update(state="accepted")
    accepted.filter(live=False, person__held_for__isnull=False).update(state="held")
    # What was about to replace a live face had not been compared with it.
    unjudged = captures.filter(state="accepted", replaces=True, person__enrolled_at__isnull=False)
    for person in set(unjudged.values_list("person", flat=True)):
        jobs.create(task="review_captures", argument=person, priority=CAMERA_PRIORITY)
    unjudged.update(state="cut")


def make_batches(captures, batches, links):
    made: dict = {}
    # Only a held batch still replaces: of the others, an upload cannot be told from a guided capture.
    fields = ("person", "created_at", "priority", "vouched", "replaces", "state")
    for person, at, priority, vouched, replaces, state in captures.order_by("created_at", "pk").values_list(*fields):
        source = "operator" if vouched else SOURCES[priority]
        batch = made.setdefault((person, at), batches.model(person_id=person, created_at=at, source=source))
        batch.replaces |= replaces and state == "held"
    batches.bulk_create(made.values(), batch_size=500)
    own = batches.filter(person=OuterRef("person"), created_at=OuterRef("created_at"))
    captures.update(batch=Subquery(own.values("pk")))
    # A result page showed the first batch after its link was made. Of several such links, it is the last one's.
    for link in links.order_by("created_at"):
        following = batches.filter(person=link.person_id, created_at__gte=link.created_at, source="camera")
        batches.filter(pk__in=following.order_by("pk").values("pk")[:1]).update(receipt=link)


class Migration(migrations.Migration):
    dependencies = [("enrollment", "0001_initial"), ("facesite", "0002_job_names")]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(choices=[("camera", "Camera"), ("upload", "Upload"), ("api", "Api"), ("import", "Import"), ("operator", "Operator")], max_length=8)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("replaces", models.BooleanField(default=False)),
                ("person", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="enrollment.person")),
                ("receipt", models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, to="enrollment.withdrawallink")),
            ],
            options={"indexes": [models.Index(condition=models.Q(("replaces", True)), fields=["id"], name="batch_replacing")]},
        ),
        migrations.RemoveIndex("capture", "capture_kept_stray"),
        migrations.AddField("capture", "batch", models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name="captures", to="enrollment.batch")),
        migrations.AddField("capture", "file_name", models.CharField(blank=True, max_length=200)),
        migrations.AddField("capture", "state", models.CharField(choices=[("uploaded", "Pending"), ("cut", "Pending"), ("accepted", "Accepted"), ("live", "In use"), ("held", "Held"), ("stray", "No match"), ("rejected", "Rejected")], default="uploaded", max_length=8)),
        migrations.RunPython(convert),
        migrations.AlterField("capture", "batch", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="captures", to="enrollment.batch")),
        migrations.RemoveField("capture", "live"),
        migrations.RemoveField("capture", "priority"),
        migrations.RemoveField("capture", "replaces"),
        migrations.RemoveField("capture", "status"),
        migrations.RemoveField("capture", "vouched"),
        migrations.AddIndex("capture", models.Index(fields=["state", "person"], name="capture_state")),
    ]
