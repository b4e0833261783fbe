from django.db import migrations, models

CAMERA_PRIORITY = 0


def give_reasons(apps, schema_editor):
    """A removal had the camera's priority. So had some arrivals, for which a scrub will now also wait."""
    changes = apps.get_model("recognition", "GalleryChange").objects.using(schema_editor.connection.alias)
    changes.filter(priority=CAMERA_PRIORITY).update(reason="removal")
    changes.filter(person_id=None).update(reason="rebuild")


class Migration(migrations.Migration):
    dependencies = [("recognition", "0001_initial")]

    operations = [
        migrations.AddField(
            "gallerychange",
            "reason",
            models.CharField(
                choices=[("arrival", "Arrival"), ("removal", "Removal"), ("rebuild", "Rebuild")],
                default="arrival",
                max_length=8,
            ),
            preserve_default=False,
        ),
        migrations.RunPython(give_reasons),
    ]
