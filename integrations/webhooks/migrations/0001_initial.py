import attendance.webhooks.addresses
import attendance.webhooks.models
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('enrollment', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=2000, validators=[attendance.webhooks.addresses.validate_url], verbose_name='address')),
                ('events', models.JSONField(default=list)),
                ('active', models.BooleanField(default=True, verbose_name='send events')),
                ('secret', models.CharField(default=attendance.webhooks.models.new_secret, editable=False, max_length=64)),
                ('rests_until', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('message_id', models.CharField(default=attendance.webhooks.models.new_message_id, max_length=40)),
                ('event', models.CharField(max_length=32)),
                ('details', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('delivered', 'Delivered'), ('failed', 'Failed')], default='waiting', max_length=16)),
                ('tries', models.SmallIntegerField(default=0)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('tried_at', models.DateTimeField(null=True)),
                ('status', models.SmallIntegerField(null=True)),
                ('failure', models.CharField(blank=True, choices=[('refused_address', 'The address is link-local, or otherwise refused'), ('unknown_host', 'The host name was not found'), ('no_connection', 'The connection failed'), ('certificate', 'TLS failed, or the certificate is not trusted'), ('timeout', 'No reply in time'), ('not_http', 'The reply was not HTTP')], max_length=16)),
                ('person', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='webhook_deliveries', to='enrollment.person')),
                ('webhook', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='deliveries', to='webhooks.webhook')),
            ],
        ),
    ]
