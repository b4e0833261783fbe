import django.db.models.deletion
from django.db import migrations, models


def give_devices(apps, schema_editor):
    """A check-in knew only its kiosk's name. Of two kiosks with one name, the older gets the check-ins."""
    alias = schema_editor.connection.alias
    kiosks = apps.get_model("kiosks", "Kiosk").objects.using(alias)
    devices, check_ins = (apps.get_model("attendance", name).objects.using(alias) for name in ("Device", "CheckIn"))
    for pk, name in list(kiosks.order_by("pk").values_list("pk", "name")):
        kiosks.filter(pk=pk).update(device=devices.create(name=name))
    same_name = devices.filter(name=models.OuterRef("made_by")).order_by("pk").values("pk")[:1]
    check_ins.exclude(how="manual").update(device=models.Subquery(same_name))
    schema_editor.connection.check_constraints()


def device(**options):
    return models.OneToOneField(
        "attendance.device", django.db.models.deletion.PROTECT, editable=False, related_name="+", **options
    )


class Migration(migrations.Migration):
    dependencies = [("kiosks", "0002_signs"), ("attendance", "0004_released_schedules")]

    operations = [
        migrations.AddField("kiosk", "device", device(null=True)),
        migrations.RunPython(give_devices),
        migrations.AlterField("kiosk", "device", device()),
    ]
