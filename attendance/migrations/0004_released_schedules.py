from datetime import UTC, datetime, timedelta
from itertools import groupby, zip_longest

from django.db import migrations, models

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # so that none can be deleted as a mistake of today


def schedules_to_shifts(apps, schema_editor):
    """Each becomes a shift with no end time, named after its group, that lasts until the next took over."""
    alias = schema_editor.connection.alias
    schedules, shifts = (apps.get_model("attendance", name).objects.using(alias) for name in ("Schedule", "Shift"))
    in_order = list(schedules.select_related("group").order_by("group_id", "since", "id"))
    for _group, own in groupby(in_order, lambda schedule: schedule.group_id):
        versions = list(own)
        for schedule, following in zip_longest(versions, versions[1:]):
            if schedule.weekdays and not (following and following.since == schedule.since):
                shifts.create(
                    name=schedule.group.name,
                    group_id=schedule.group_id,
                    start=schedule.start,
                    grace_minutes=schedule.grace_minutes,
                    weekdays=sorted(day + 1 for day in schedule.weekdays),
                    first=schedule.since,
                    cycle_start=schedule.since,
                    last=following and following.since - timedelta(days=1),
                    created_at=LONG_AGO,
                )
    schema_editor.connection.check_constraints()


def joinings_to_memberships(apps, schema_editor):
    alias = schema_editor.connection.alias
    later = apps.get_model("attendance", "Joining").objects.filter(
        person=models.OuterRef("person"), group=models.OuterRef("group"), at__gt=models.OuterRef("since")
    )
    memberships = apps.get_model("enrollment", "Membership").objects.using(alias)
    memberships.filter(models.Exists(later)).update(since=models.Subquery(later.order_by("-at").values("at")[:1]))
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("attendance", "0003_shifts_and_places")]

    operations = [
        migrations.RunPython(schedules_to_shifts),
        migrations.RunPython(joinings_to_memberships),
        migrations.DeleteModel("Schedule"),
        migrations.DeleteModel("Joining"),
    ]
