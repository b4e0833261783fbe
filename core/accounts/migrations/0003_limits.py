from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_account_created_at"),
        ("enrollment", "0004_email"),
    ]

    operations = [
        migrations.AddField(
            model_name="account",
            name="groups",
            field=models.ManyToManyField(
                blank=True, related_name="+", to="enrollment.group", verbose_name="only these groups"
            ),
        ),
        migrations.AddField(
            model_name="account",
            name="limited",
            field=models.BooleanField(default=False),
        ),
    ]
