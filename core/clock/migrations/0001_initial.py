import django.utils.timezone
from django.db import migrations, models


def start_from_the_last_heartbeat(apps, schema_editor):
    """So that the first start after the upgrade is guarded too."""
    alias = schema_editor.connection.alias
    seen = apps.get_model("facesite", "Site").objects.using(alias).values_list("worker_seen_at", flat=True)
    if at := seen.first():
        apps.get_model("clock", "ClockState").objects.using(alias).create(trusted_at=at)


class Migration(migrations.Migration):
    initial = True

    dependencies = [("facesite", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="ClockState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("trusted_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("jumped_to", models.DateTimeField(null=True)),
            ],
            options={"abstract": False},
        ),
        migrations.RunPython(start_from_the_last_heartbeat, migrations.RunPython.noop),
    ]
