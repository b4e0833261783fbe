from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0001_initial"),
        ("enrollment", "0004_email"),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="groups",
            field=models.ManyToManyField(
                blank=True, related_name="+", to="enrollment.group", verbose_name="only these groups"
            ),
        ),
        migrations.AddField(
            model_name="apikey",
            name="limited",
            field=models.BooleanField(default=False),
        ),
    ]
