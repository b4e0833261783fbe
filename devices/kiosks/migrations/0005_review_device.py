import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('attendance', '0005_offline'),
        ('kiosks', '0004_offline'),
    ]

    operations = [
        migrations.RemoveField(
            model_name='review',
            name='kiosk_name',
        ),
        migrations.AddField(
            model_name='review',
            name='device',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='attendance.device'),
        ),
    ]
