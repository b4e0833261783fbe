from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("webhooks", "0002_lost_events_and_gone")]

    operations = [
        migrations.AlterModelManagers(name="webhook", managers=[("with_carried", models.Manager())]),
        migrations.AddField(
            model_name="webhook",
            name="carrier",
            field=models.CharField(blank=True, editable=False, max_length=120),
        ),
    ]
