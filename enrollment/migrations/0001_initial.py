import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='ConsentSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('wording', models.TextField(blank=True, max_length=5000, verbose_name='consent wording')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Group',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True, verbose_name='name')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Person',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, verbose_name='name')),
                ('reference', models.CharField(blank=True, help_text='A staff or student number, if you use them.', max_length=100, verbose_name='reference')),
                ('turn_exempt', models.BooleanField(default=False, help_text='For someone who cannot turn their head. A photo of them could then check in.', verbose_name='no head turn at the kiosk')),
                ('search_text', models.TextField(editable=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('deactivated_at', models.DateTimeField(editable=False, null=True)),
                ('enrolled_at', models.DateTimeField(editable=False, null=True)),
                ('distinct_from', models.ManyToManyField(editable=False, to='enrollment.person')),
                ('groups', models.ManyToManyField(blank=True, related_name='people', to='enrollment.group', verbose_name='groups')),
                ('held_for', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='holding', to='enrollment.person')),
            ],
            options={
                'ordering': ['search_text', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token_hash', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='enrollment.person')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Consent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('wording', models.TextField()),
                ('route', models.CharField(choices=[('link', 'On screen, through their own link'), ('operator', "On screen, at an operator's computer"), ('api', 'Stated through the API'), ('import', 'Stated at an import')], max_length=16)),
                ('given_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('withdrawn_at', models.DateTimeField(null=True)),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='enrollment.person')),
            ],
        ),
        migrations.CreateModel(
            name='Capture',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('replaces', models.BooleanField(default=False)),
                ('vouched', models.BooleanField(default=False)),
                ('priority', models.SmallIntegerField()),
                ('status', models.CharField(choices=[('pending', 'Pending'), ('accepted', 'Accepted'), ('rejected', 'Rejected')], default='pending', max_length=8)),
                ('problem', models.CharField(blank=True, max_length=32)),
                ('live', models.BooleanField(default=False)),
                ('pose', models.SmallIntegerField(null=True)),
                ('yaw', models.FloatField(null=True)),
                ('quality', models.FloatField(null=True)),
                ('upload', models.BinaryField(null=True)),
                ('crop', models.BinaryField(null=True)),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='captures', to='enrollment.person')),
            ],
            options={
                'ordering': ['id'],
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='WithdrawalLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token_hash', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='withdrawal_links', to='enrollment.person')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Feature',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('method', models.CharField(max_length=32)),
                ('sample', models.BinaryField(null=True)),
                ('capture', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='features', to='enrollment.capture')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('capture', 'method'), name='one_feature_per_method')],
            },
        ),
        migrations.AddConstraint(
            model_name='person',
            constraint=models.UniqueConstraint(condition=models.Q(('reference', ''), _negated=True), fields=('reference',), name='unique_reference', violation_error_message='Another person has this reference.'),
        ),
        migrations.AddIndex(
            model_name='capture',
            index=models.Index(condition=models.Q(('crop__isnull', False), ('problem', 'different_person')), fields=['created_at'], name='capture_kept_stray'),
        ),
    ]
