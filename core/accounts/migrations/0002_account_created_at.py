import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    # In two steps, so that an account is the same in the upgraded site and in each restored backup.
    operations = [
        migrations.AddField("account", "created_at", models.DateTimeField(editable=False, null=True)),
        migrations.AlterField(
            "account",
            "created_at",
            models.DateTimeField(default=django.utils.timezone.now, editable=False, null=True),
        ),
    ]
