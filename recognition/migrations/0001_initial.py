import django.db.models.deletion
import django.utils.timezone
import recognition.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('enrollment', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='GalleryChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('person_id', models.BigIntegerField(null=True)),
                ('priority', models.SmallIntegerField()),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='GalleryState',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('method', models.CharField(blank=True, max_length=32)),
                ('version', models.CharField(blank=True, max_length=16)),
                ('revision', models.CharField(default=recognition.models.new_stamp, max_length=16)),
                ('trained_at', models.DateTimeField(null=True)),
                ('untrainable', models.CharField(blank=True, max_length=32)),
                ('strictness', models.CharField(default='balanced', max_length=16)),
                ('custom_threshold', models.FloatField(null=True)),
                ('keep_unknown_faces', models.BooleanField(default=False, verbose_name='keep the faces of unknown people in the history')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='StoredGallery',
            fields=[
                ('version', models.CharField(max_length=16, primary_key=True, serialize=False)),
                ('packed', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Recognition',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('last_seen_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('source', models.CharField(choices=[('kiosk', 'Kiosk'), ('page', 'Recognition page'), ('api', 'API'), ('command', 'Command line')], max_length=8)),
                ('source_name', models.CharField(blank=True, max_length=200)),
                ('stream', models.CharField(blank=True, max_length=64)),
                ('method', models.CharField(max_length=32)),
                ('result', models.CharField(choices=[('recognised', 'Recognised'), ('unknown', 'Unknown'), ('not_sure', 'Not sure'), ('unusable', 'Cannot judge'), ('refused', 'Failed the head turn')], max_length=16)),
                ('problem', models.CharField(blank=True, max_length=32)),
                ('distance', models.FloatField(null=True)),
                ('threshold', models.FloatField()),
                ('yaw', models.FloatField(null=True)),
                ('box', models.JSONField(null=True)),
                ('marked_wrong', models.BooleanField(default=False)),
                ('crop', models.BinaryField(null=True)),
                ('nearest', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='near_misses', to='enrollment.person')),
                ('person', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='recognitions', to='enrollment.person')),
            ],
            options={
                'indexes': [models.Index(fields=['person', 'at'], name='recognition_person__ee1a7f_idx'), models.Index(fields=['result', 'at'], name='recognition_result_409853_idx'), models.Index(fields=['source', 'at'], name='recognition_source_72a12e_idx'), models.Index(condition=models.Q(('marked_wrong', True)), fields=['at'], name='recognition_wrong'), models.Index(fields=['stream', 'last_seen_at'], name='recognition_stream')],
            },
        ),
    ]
