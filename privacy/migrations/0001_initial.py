import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('enrollment', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='FaceUse',
            fields=[
                ('person', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='face_use', serialize=False, to='enrollment.person')),
                ('last_at', models.DateTimeField()),
                ('expires_at', models.DateTimeField(db_index=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Retention',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('crop_days', models.SmallIntegerField(default=14, help_text='The entry stays, without its picture.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(3650)], verbose_name='faces in the history')),
                ('history_days', models.SmallIntegerField(default=180, help_text='Each recognition, with its time and distance.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(3650)], verbose_name='history entries')),
                ('abandoned_days', models.SmallIntegerField(default=30, help_text='Rejected captures, and held ones that nobody decided on.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(3650)], verbose_name='abandoned enrollments')),
                ('unused_face_days', models.SmallIntegerField(default=365, help_text='Counted from when they were last seen. Operators are warned 30 days ahead.', validators=[django.core.validators.MinValueValidator(60), django.core.validators.MaxValueValidator(3650)], verbose_name='faces of people who no longer come')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
