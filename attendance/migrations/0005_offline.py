from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('attendance', '0004_released_schedules'),
    ]

    operations = [
        migrations.AddField(
            model_name='checkin',
            name='offline',
            field=models.BooleanField(default=False),
        ),
    ]
