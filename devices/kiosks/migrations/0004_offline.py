from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('kiosks', '0003_devices'),
    ]

    operations = [
        migrations.AddField(
            model_name='kiosk',
            name='revocations',
            field=models.IntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name='review',
            name='cause',
            field=models.CharField(blank=True, choices=[('not_recognised', 'Made offline, and the face was not recognised.'), ('no_turn', 'Made offline, and no turn was seen.'), ('fake', 'Made offline.'), ('wrong_pin', 'Made offline, and the number or the PIN was wrong.'), ('pin_locked', 'Made offline, and the PIN is locked after too many misses.')], max_length=16),
        ),
        migrations.AddField(
            model_name='review',
            name='key',
            field=models.CharField(blank=True, db_index=True, max_length=64),
        ),
    ]
