from django.db import migrations, models


def await_sface(apps, schema_editor):
    """0.1.0 audited every choice of a method, so a site on lbph with no such entry fell back to it."""
    database = schema_editor.connection.alias
    audited = apps.get_model("accounts", "AuditEntry").objects.using(database)
    if not audited.filter(action="changed_settings", detail__startswith="method ").exists():
        apps.get_model("facesite", "Site").objects.using(database).filter(method="lbph").update(awaited_method="sface")


class Migration(migrations.Migration):
    dependencies = [("facesite", "0002_job_names"), ("accounts", "0001_initial")]

    operations = [
        migrations.AddField("site", "awaited_method", models.CharField(blank=True, max_length=32)),
        migrations.AddField("site", "download_failure", models.TextField(blank=True)),
        migrations.RunPython(await_sface),
    ]
