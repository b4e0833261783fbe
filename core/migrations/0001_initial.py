import django.core.management.utils
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Site',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(default='Facesite', max_length=80, verbose_name='site name')),
                ('logo', models.BinaryField(default=b'')),
                ('time_zone', models.CharField(default='UTC', max_length=64, verbose_name='time zone')),
                ('method', models.CharField(blank=True, max_length=32)),
                ('signing_key', models.CharField(default=django.core.management.utils.get_random_secret_key, editable=False, max_length=64)),
                ('worker_seen_at', models.DateTimeField(editable=False, null=True)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(max_length=120)),
                ('argument', models.BigIntegerField(null=True)),
                ('priority', models.SmallIntegerField(choices=[(0, 'Camera'), (1, 'Normal'), (2, 'Bulk'), (3, 'Background')])),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('running', models.BooleanField(default=False)),
                ('tries', models.SmallIntegerField(default=0)),
                ('failed', models.BooleanField(default=False)),
                ('error', models.CharField(blank=True, max_length=200)),
            ],
            options={
                'indexes': [models.Index(fields=['priority', 'id'], name='facesite_jo_priorit_cad2eb_idx'), models.Index(fields=['task', 'argument', 'running', 'priority'], name='facesite_jo_task_c6936f_idx'), models.Index(condition=models.Q(('running', True)), fields=['task', 'due_at'], name='job_running')],
            },
        ),
    ]
