import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('enrollment', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Kiosk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token_hash', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(help_text='Where it stands, such as “Front door”.', max_length=100, verbose_name='name')),
                ('mode', models.CharField(choices=[('both', 'In and out'), ('in', 'In only'), ('out', 'Out only')], default='both', max_length=4, verbose_name='mode')),
                ('paired', models.BooleanField(default=False, editable=False)),
                ('last_seen_at', models.DateTimeField(editable=False, null=True)),
                ('camera_down', models.BooleanField(default=False, editable=False)),
                ('pin_misses', models.IntegerField(default=0, editable=False)),
                ('pin_misses_since', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                'ordering': ['name', 'id'],
            },
        ),
        migrations.CreateModel(
            name='OpenAttempt',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('expires_at', models.DateTimeField()),
                ('version', models.IntegerField(default=0)),
                ('progress', models.JSONField()),
                ('draft', models.TextField(blank=True)),
                ('kiosk', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='kiosks.kiosk')),
                ('person', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='enrollment.person')),
            ],
        ),
        migrations.CreateModel(
            name='PairingCode',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token_hash', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('kiosk', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pairing_codes', to='kiosks.kiosk')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Pin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(unique=True)),
                ('pin_hash', models.CharField(max_length=128)),
                ('misses', models.SmallIntegerField(default=0)),
                ('missed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('person', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='pin', to='enrollment.person')),
            ],
        ),
    ]
