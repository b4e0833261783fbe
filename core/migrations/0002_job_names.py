from django.db import migrations


def drop_the_modules(apps, schema_editor):
    jobs = apps.get_model("facesite", "Job").objects.using(schema_editor.connection.alias)
    for name in set(jobs.values_list("task", flat=True)):
        jobs.filter(task=name).update(task=name.rpartition(".")[2])


class Migration(migrations.Migration):
    dependencies = [("facesite", "0001_initial")]

    operations = [migrations.RunPython(drop_the_modules)]
