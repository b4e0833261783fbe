import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models


def date_memberships(apps, schema_editor):
    """From when each person was added. The migration of attendance then puts in when they joined."""
    alias = schema_editor.connection.alias
    Person, Membership = (apps.get_model("enrollment", name) for name in ("Person", "Membership"))
    rows = Person.groups.through.objects.using(alias).values_list("person", "group", "person__created_at")
    Membership.objects.using(alias).bulk_create(
        [Membership(person_id=person, group_id=group, since=since) for person, group, since in rows],
        batch_size=2000,
    )
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("enrollment", "0002_batches")]

    operations = [
        migrations.AlterModelManagers("group", [("with_archived", django.db.models.manager.Manager())]),
        migrations.AddField("group", "archived_at", models.DateTimeField(editable=False, null=True)),
        migrations.AlterField("group", "name", models.CharField(max_length=100, verbose_name="name")),
        migrations.AddConstraint(
            "group",
            models.UniqueConstraint(condition=models.Q(archived_at=None), fields=("name",), name="unique_group"),
        ),
        migrations.CreateModel(
            "Membership",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField(null=True)),
                ("group", models.ForeignKey("enrollment.group", django.db.models.deletion.CASCADE, related_name="memberships")),
                ("person", models.ForeignKey("enrollment.person", django.db.models.deletion.CASCADE, related_name="memberships")),
            ],
        ),
        migrations.RunPython(date_memberships),
        migrations.RemoveField("person", "groups"),
    ]
